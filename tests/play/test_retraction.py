"""Once an entry that disclosed something is undone, players are no longer sent it."""

import pytest

from tests.archive.files import exported, imported
from tests.play.test_role_play import MARKER, everything
from tests.scenes.maps import change
from tests.search.test_search import results


def undo(cast, entry):
    change(cast.rm, "undo", entry)


def sent_to(person, since):
    entries = person.member.campaign.entries.filter(number__gt=since.number)
    pages = [person.get("entry", entry).text for entry in entries]
    assert "/entries/" not in results(person, MARKER)
    return "".join([everything(person), person.read("updates", after=since.key), *pages])


@pytest.mark.parametrize(
    "steps",
    [
        ["undo"],
        ["rule", "undo"],
        ["rule", "undo the ruling", "undo"],
        ["withdraw", "undo"],
        ["undo", "withdraw"],
    ],
)
def test_an_undone_reveal_takes_back_its_words_and_its_dice(cast, faces, steps):
    cast.rm.does("say", text="Go on.")
    start = cast.last
    faces(13)
    cast.ana.does("say", text=f"/w gm {MARKER} [[d20+4]]")
    roll = cast.last
    cast.ana.does("reveal", roll)
    reveal = cast.last
    assert MARKER in everything(cast.ben)
    ways = {
        "undo": lambda: undo(cast, reveal),
        "rule": lambda: cast.rm.does("overrule", reveal, words="So be it."),
        "undo the ruling": lambda: undo(cast, cast.last),
        "withdraw": lambda: cast.ana.does("withdraw", roll),
    }
    for step in steps:
        ways[step]()
    sent = sent_to(cast.ben, start)
    assert "Undone: A roll was revealed." in sent
    assert MARKER not in sent
    assert "1d20+4" not in sent
    assert (MARKER in everything(cast.ana)) == ("withdraw" not in steps)


def test_a_roll_can_be_revealed_again_and_an_archive_keeps_the_secret(cast):
    cast.ana.does("say", text=f"/w gm {MARKER} [[d20]]")
    roll = cast.last
    cast.ana.does("reveal", roll)
    undo(cast, cast.last)
    public = imported(cast.rm, exported(cast.rm)).member.campaign.entries.filter(audience="public")
    assert MARKER not in str(list(public.values()))
    cast.ana.does("reveal", roll)
    assert MARKER in everything(cast.ben)


@pytest.mark.parametrize("how", ["comes into view", "joins", "begins the fight", "opens shop"])
def test_nor_is_a_foe_or_a_shop_named(cast, how):
    rm, foe = cast.rm, cast.add(cast.rm, MARKER, cast.sheet(cast.fighter), npc=True)
    rm.does("say", text="Go on.")
    start = cast.last
    if how == "opens shop":
        change(rm, "shops", name=MARKER, opened="on")
    elif how == "begins the fight":
        rm.does("fight-new", creature="goblin", others=foe.key, verb="start")
    else:
        rm.does("fight-new", creature="goblin", verb="start")
        rm.does("fight-add", cast.fight, others=foe.key, hidden="on" * (how != "joins"))
    if how == "comes into view":
        change(rm, "combatant", cast.fight, foe, hidden="")
    disclosure = cast.last
    assert MARKER in cast.ben.read("entry", disclosure)
    undo(cast, disclosure)
    assert MARKER not in sent_to(cast.ben, start)
    assert MARKER in rm.read("entry", disclosure)
