import pytest

from rules.counters import Charges, Counter
from rules.talishar.items import Gear
from tests.counters.helpers import hold, undo_last

LUCK = "place=counters:luck"


@pytest.fixture
def brann(cast):
    hold(cast, brann := cast.named("Brann"), counters=[Counter(name="Luck")])
    return brann


def luck(cast, character):
    return cast.sheet(character).counters["luck"].value


def test_a_holder_spends_a_point_and_takes_it_back_though_numbers_are_locked(cast, brann):
    cast.campaign.__class__.objects.update(players_edit_numbers=False)
    assert "Lower Luck" in cast.ana.read("table")
    cast.ana.does("sheet-counter", brann, query=LUCK, by=-1)
    assert luck(cast, brann) == 2
    assert "Luck 3 → 2 of 3" in cast.ana.read("table")
    assert "Luck" not in cast.ben.read("table")
    assert cast.ben.post("sheet-counter", brann, query=LUCK, by=-1).status_code == 404
    undo_last(cast.ana, cast)
    assert luck(cast, brann) == 3


def test_a_step_stops_at_a_bound_and_a_typed_number_must_be_within_them(cast, brann):
    length = cast.campaign.length
    cast.ana.does("sheet-counter", brann, query=LUCK, by=1)
    assert cast.campaign.length == length
    assert "3 or less" in cast.ana.is_refused("sheet-counter", brann, query=LUCK, to=4)
    cast.ana.does("sheet-counter", brann, query=LUCK, to=1)
    cast.ana.does("sheet-counter", brann, query=LUCK, by=-5)
    undo_last(cast.rm, cast)
    assert luck(cast, brann) == 1


def test_one_for_everyone_is_seen_by_the_other_players(cast, brann):
    hold(cast, brann, counters=[Counter(name="Renown", seen_by="everyone")])
    table = cast.ben.read("table")
    assert "Renown" in table
    assert "Lower Renown" not in table
    cast.ana.does("sheet-counter", brann, query="place=counters:renown", by=-1)
    assert "Renown 3 → 2" in cast.ben.read("table")


def test_a_things_charges_are_moved_on_its_row(cast, brann):
    hold(cast, brann, gear=[Gear(name="Wand", counter=Charges(name="Charges"))])
    assert "Lower Wand, charges" in cast.ana.read("sheet", brann)
    cast.ana.does("sheet-counter", brann, query="place=gear:wand", by=-1)
    assert cast.sheet(brann).gear["wand"].counter.value == 2


def test_reaching_a_bound_reminds_the_rm_until_it_is_undone(cast, brann):
    hold(cast, brann, counters=[Counter(name="Luck", value=1, reminds=True)])
    cast.ana.does("sheet-counter", brann, query=LUCK, by=-1)
    assert 'Done<span class="unseen">: Brann: Luck is empty.' in cast.rm.read("table")
    assert "is empty" not in cast.ana.read("table")
    undo_last(cast.ana, cast)
    assert 'Done<span class="unseen">: Brann' not in cast.rm.read("table")
    assert "is empty" not in cast.rm.read("reminders")


def test_a_nights_start_refills_them_in_its_own_entry(cast, brann):
    npc = cast.add(cast.rm, "Osk", cast.sheet(brann), npc=True)
    spent = Counter(name="Luck", value=0, refills="night", seen_by="everyone", reminds=True)
    for character in (brann, npc):
        hold(cast, character, counters=[spent])
    cast.rm.does("night-begin")
    assert (luck(cast, brann), luck(cast, npc)) == (3, 3)
    table = cast.ben.read("table")
    assert "Brann: Luck 0 → 3" in table
    assert "Osk" not in table
    assert not cast.campaign.reminders.exists()
    undo_last(cast.rm, cast)
    assert (luck(cast, brann), luck(cast, npc)) == (0, 0)
