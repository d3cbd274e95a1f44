"""The words of a roll can be withdrawn, and the roll stays."""

import json

import pytest

from campaigns.log.events import EntryKind, Said
from rules.report import Die, Report, Roll
from tests.archive.files import exported, imported
from tests.notices.conftest import looks
from tests.notices.test_reading import waiting
from tests.planting import write
from tests.play.test_role_play import MARKER, everything, newest
from tests.search.test_search import results


def every_road(cast, person, since):
    """All that they can be sent of the entries from `since` on."""
    entries = cast.campaign.entries.filter(number__gte=since.number)
    routes = ("entry", "message-quote", "undo", "overrule", "reveal")
    pages = [person.get(name, entry).getvalue().decode() for entry in entries for name in routes]
    found = person.read("history-export", "json", q=MARKER)
    assert json.loads(found) == []
    assert "/entries/" not in results(person, MARKER)
    return "".join([everything(person), person.read("updates", after=since.key), *pages])


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        (f"I poison the {MARKER} [[d20+4]]", "Ana rolls 1d20+4"),
        (f"/me poisons the {MARKER} [[d20+4]]", "Ana rolls 1d20+4"),
        (f"/roll d20+4 # {MARKER} for @Ben", "Ana rolls 1d20+4"),
        (f"{MARKER}: d20+4", "Ana rolls 1d20+4"),
        (f"d20[{MARKER}]+4", "Ana rolls 1d20+4"),
        (f"d20+4 {MARKER}, (d20-1)*2 {MARKER}", "Ana rolls 1d20+4, (1d20−1)×2"),
    ],
)
def test_however_the_words_were_typed(cast, faces, typed, left):
    faces(*[13] * typed.count("d20"))
    looks(cast.ben)
    cast.ana.does("say", text=typed)
    roll = cast.last
    assert cast.ana.url("withdraw", roll) in newest(cast.ana)
    assert cast.ben.post("withdraw", roll).status_code == 403
    cast.ana.does("withdraw", roll)
    assert MARKER not in everything(cast.rm) + str(exported(cast.rm))
    assert "Words withdrawn" in newest(cast.ben)
    assert waiting(cast.ben) == []
    *_, row = json.loads(cast.ben.read("history-export", "json", q="d20"))
    assert (row["key"], row["title"], row["undone"]) == (roll.key, left, False)
    assert (row["verdict"][:2], row["parts"][0]["dice"][0]["faces"]) == ("17", [13])


@pytest.mark.parametrize("when", range(4))
def test_whatever_is_done_to_the_roll_before_or_after(cast, when):
    cast.rm.does("say", text="Go on.")
    start = cast.last
    cast.ana.does("say", text=f"/w gm I poison the {MARKER} [[d20]]")
    roll = cast.last
    steps = [
        lambda: cast.rm.does("reveal", roll),
        lambda: cast.rm.does("overrule", roll, words="So be it."),
        lambda: cast.rm.does("undo", roll, through=undoable().key),
    ]

    def undoable():
        return cast.campaign.entries.filter(undoable=True).latest("number")

    steps.insert(when, lambda: cast.ana.does("withdraw", roll))
    for step in steps[: when + 1]:
        step()
    assert MARKER not in every_road(cast, cast.rm, start)
    for step in steps[when + 1 :]:
        step()
    assert MARKER not in everything(cast.rm) + everything(cast.ben) + str(exported(cast.rm))
    assert "Undone: A roll was revealed." in cast.ben.read("table")
    assert "Undone: Ana rolls 1d20" in cast.ana.read("table")


def test_they_can_be_withdrawn_from_the_card_that_revealed_them(cast):
    cast.ana.does("say", text=f"/gmroll d20 {MARKER}")
    cast.ana.does("reveal", cast.last)
    assert cast.ana.url("withdraw", cast.last) in newest(cast.ana)
    seen = cast.last
    cast.ana.does("withdraw", seen)
    [card] = cast.ben.get("updates", after=seen.key).json()["cards"]
    assert card["revised"]
    assert "Revealed: Ana rolls 1d20" in card["html"]
    assert MARKER not in everything(cast.rm)


def test_the_roll_comes_back_from_an_archive_without_them(cast):
    cast.ana.does("say", text=f"I poison the {MARKER} [[d20]]")
    roll = cast.last
    cast.ana.does("withdraw", roll)
    card = imported(cast.rm, exported(cast.rm)).read("entry", roll)
    assert "Ana rolls 1d20" in card
    assert "Words withdrawn" in card


def test_an_undo_does_not_repeat_them(cast):
    cast.ana.does("say", text=f"I poison the {MARKER} [[d20]]")
    cast.rm.does("undo", cast.last)
    assert cast.last.report.title == "Undone: Ana rolls 1d20"


def test_dice_alone_have_nothing_to_withdraw(cast):
    cast.ana.does("say", text="3#2d6+1", voice=cast.fighter.key)
    assert cast.ana.post("withdraw", cast.last).status_code == 403


@pytest.mark.parametrize("subject", ["1d20", f"{MARKER} and no notation"])
def test_a_roll_and_its_undo_as_version_2_wrote_them(cast, subject):
    thrown = Roll("Ana", subject, (Die(20, (13,)),), "13", numbers={"total": 13})
    report = Report(f"Ana rolls 1d20: {MARKER}", "13", parts=(thrown,))
    with write(cast.ana.member) as action:
        roll = action.log(EntryKind.DICE, report, Said())
    with write(cast.rm.member) as action:
        undone = Report(f"Undone: {report.title}")
        action.log(EntryKind.UNDO, undone, about=roll, undoable=False)
    cast.ana.does("withdraw", roll)
    assert MARKER not in every_road(cast, cast.rm, roll) + str(exported(cast.rm))
    assert "Undone" in cast.ben.read("entry", roll)
