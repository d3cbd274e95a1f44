"""Tables that are named in code, as Obsidian's Dice Roller has it."""

import json

import pytest

from campaigns.viewer import Viewer
from journal.markdown import source
from tests.journal.desk import Editor, Taps, write
from tests.journal.test_running import lines
from transfer.vaults.exporting import Exporter

LOOT = """| dice: 1d4 | Gem |
|-|-|
|1-2|Opal|
|3-4|Ruby|
^gems

|Name|Job|
|-|-|
|Al|Cook|
|Bo|Smith|

^folk

- Sad
- Glad of a `dice: [[#^gems]]`
^moods

|dice: 1d1|Fate|
|-|-|
|1|Doom|
^fate

# Coins

1. 1d6 pence
2. A crown
"""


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


@pytest.fixture
def loot(cast):
    return write(cast.rm, "Loot", LOOT)


@pytest.mark.parametrize(
    ("code", "rolled", "result"),
    [
        ("[[Loot#^gems]]", [3], "Ruby"),
        ("[[Loot^GEMS]]\\|nodice", [1], "Opal"),
        ("2d[[Loot#^gems]]", [1, 4], "Opal, Ruby"),
        ("1d2d[[Loot#^gems]]", [2, 4, 4], "Ruby, Ruby"),
        ("[[Loot#^folk]]", [2], "Name: Bo; Job: Smith"),
        ("[[Loot#^folk]]\\|Job", [1], "Cook"),
        ("[[Loot#^folk]]\\|xy", [2, 1], "Bo"),
        ("[[Loot#^moods]]", [2, 3], "Glad of a Ruby"),
        ("[[Loot#Coins]]", [1, 5], "5 (1d6) pence"),
        ("[[Loot#^fate]]", [], "Doom"),
        ("#npc\\|link", [], "(no page has #npc)"),
        ("[[Loot#^none]]", [], "(not rolled)"),
    ],
)
def test_a_row_has_the_result_in_place_of_the_code(cast, faces, loot, code, rolled, result):
    page = write(cast.rm, "Road", f"|dice: 1d2|Met|\n|-|-|\n|1-2|One `dice: {code}`!|")
    assert "[[" not in cast.ana.read("page", page).partition('class="writing"')[2]
    faces(1, *rolled)
    Taps(cast.ana, page).press("Roll 1d2 on Met")
    assert lines(cast.last) == [f"One {result}!"]


def test_in_a_passage_it_is_tapped_or_read_aloud_through_a_rename_and_exports(cast, faces, loot):
    page = write(cast.rm, "Road", "You find `dice: 1d4` of `dice: [[Loot^gems]]`.")
    assert Editor(cast.rm, loot).save(title="Hoard")
    assert "`dice: [[Hoard#^gems]]`" in Editor(cast.rm, page).text()
    assert "`dice: [[Hoard#^gems]]`" in Exporter(Viewer(cast.rm.member)).text_of(page).body
    faces(1)
    told = Taps(cast.ana, page).press("Roll on Hoard › gems")
    assert "Ana rolls on Gem: Opal" in told["HX-Trigger"]
    faces(2, 4)
    taps = Taps(cast.rm, page)
    taps.press(next(t["aria-description"] for t in taps.found if "aria-description" in t))
    assert lines(cast.last) == ["You find 2 of Ruby."]


def test_a_player_neither_rolls_nor_learns_the_name_of_a_hidden_table(cast, faces):
    write(cast.rm, "Xyzzy", LOOT, "secret")
    write(cast.rm, "Inn", "> [!secret]\n> - Xyzzy\n> ^a", secret="- Xyzzy\n^b")
    row = "`dice: [[Xyzzy#^gems]]` `dice: [[Inn#^a]]` `dice: [[Inn#^b]]`"
    page = write(cast.rm, "Road", f"|d2|Met|\n|-|-|\n|1-2|{row}|", shared="on")
    Taps(cast.ana, page).press("Roll d2 on Met")
    assert lines(cast.last) == ["(not rolled) (not rolled) (not rolled)"]
    for route in ("page", "page-beside", "page-edit"):
        assert "Xyzzy" not in cast.ana.read(route, page)
    values = json.loads(Taps(cast.rm, page)["Roll on Xyzzy › gems"]["hx-vals"])
    assert "no table or list" in cast.ana.is_refused("page-table", page, **values)
    assert Editor(cast.ana, page).save(title="Lane")
    assert row in page.body
    faces(1, 1)
    Taps(cast.rm, page).press("Roll d2 on Met")
    assert lines(cast.last) == ["Opal Xyzzy Xyzzy"]


def test_a_tag_picks_a_page_that_those_who_are_told_may_read(cast, faces):
    write(cast.rm, "Osk", "#npc/ferry")
    write(cast.rm, "Xyzzy", "#npc", "secret")
    page = write(cast.rm, "Road", "You meet `dice: #NPC|link`.")
    for person, more in ((cast.ana, {}), (cast.rm, {"openly": "on"})):
        Taps(person, page).press("Roll on #NPC", **more)
        assert (lines(cast.last), list(cast.last.report.rolls)) == (["Osk"], [])
    faces(2)
    Taps(cast.rm, page).press("Roll on #NPC")
    assert lines(cast.last) == ["Xyzzy"]


def test_a_roller_that_leads_to_itself_comes_to_an_end(cast):
    page = write(cast.rm, "Loop", "- a `dice: 999d[[#^again]]`\n^again")
    Taps(cast.rm, page).press("Roll on again")
    assert "were not rolled" in lines(cast.last)[-1]
