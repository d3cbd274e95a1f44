"""Tables that are named in code, as Obsidian's Dice Roller has it."""

import pytest

from journal.markdown import source


@pytest.mark.parametrize(
    ("code", "renamed"),
    [
        ("`dice: [[Loot#^gems]]`", "`dice: [[Hoard#^gems]]`"),
        ("`dice:[[Loot^gems]]`", "`dice:[[Hoard#^gems]]`"),
        ("`dice: 3d[[Loot#^gems]]\\|Name`", "`dice: 3d[[Hoard#^gems]]\\|Name`"),
        ("`say [[Loot#^gems]]`", "`say [[Loot#^gems]]`"),
        ("```\n`dice: [[Loot#^gems]]`\n```", "```\n`dice: [[Loot#^gems]]`\n```"),
    ],
)
def test_its_link_is_a_reference_that_gains_no_label(code, renamed):
    assert source.relinked(code, lambda each: each) == code
    assert source.relinked(code, lambda r: r.aimed_at(r.target.replace("Loot", "Hoard"))) == renamed
