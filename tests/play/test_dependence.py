"""Finding what builds on an entry through the log's index, and by reading every later one."""

from accounts.models import User
from campaigns.log import dependence, undo
from campaigns.models import Entry
from samples.making import make_sample
from tests.counting import loaded


def read_through(entry):
    chained = undo.UndoSet()
    chained.add(entry)
    for later in undo.since(entry):
        if chained.is_needed_by(later):
            chained.add(later)
    return chained.entries


def test_the_index_finds_what_reading_the_log_does(db):
    entries = make_sample("talishar", User.objects.create_user("Rae")).entries
    for entry in entries.annotate(grounds=dependence.GROUNDS):
        assert set(entry.grounds) == dependence.grounds(entry)
    for entry in entries.filter(undoable=True).standing():
        assert undo.chain(entry) == read_through(entry)


def test_undo_loads_no_entry_that_has_nothing_to_do_with_it(cast):
    cast.rm.does("clock", amount=2)
    early = cast.last
    for name in ("A stone", "A feather"):
        cast.ana.does("sheet-edit", cast.fighter, "gear", name=name)
    assert loaded(Entry, undo.chain, early) == [early]
