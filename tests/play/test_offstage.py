"""What happens where the players cannot see stays there, as time passes and when it is undone."""

from campaigns.log.events import EntryKind
from rules.report import Report
from tests.planting import write


def test_time_tells_players_nothing_of_an_npc(cast):
    spy = cast.add(cast.rm, "Xyzzy", cast.fighter.sheet, npc=True)
    cast.rm.does("effects", who=spy.key, effect="fevered")
    cast.rm.does("clock", preset=24 * 3600)
    assert "Fevered ends for Xyzzy" in cast.rm.read("entry", cast.last)
    assert "Xyzzy" not in cast.ana.read("entry", cast.last)


def test_an_undo_does_not_say_whom_its_entry_secretly_concerned(cast):
    with write(cast.rm.member) as action:
        action.log(EntryKind.ITEM, Report("Someone drops a coin"), cast=[cast.mage.key], shown=[])
    cast.rm.does("undo", cast.last)
    assert "Undone: Someone" in cast.rm.read("history", character=cast.mage.key)
    assert "Undone: Someone" not in cast.ana.read("history", character=cast.mage.key)
