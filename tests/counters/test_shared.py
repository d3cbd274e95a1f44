"""The counters of the campaign and of its pages."""

from campaigns.models import Audience
from journal.editing import CreatePage, Draft
from play.clock import MoveClock
from rules.clock import DAY, WEEK
from tests.counters.helpers import send, shared, undo_last, value_of


def test_a_new_one_is_the_rms_alone_until_it_is_shown(cast):
    cast.rm.does("counter-new", name="The guild")
    row = cast.campaign.shared_counters.get()
    cast.rm.does("counter-move", row, by=1)
    assert "The guild 0 → 1 of 6" in cast.rm.read("table")
    assert "guild" not in cast.ana.read("table") + cast.ana.read("history")
    assert cast.ana.post("counter-move", row, by=1).status_code == 404
    cast.rm.does("counter-edit", row, seen_by="everyone")
    assert "The guild" in cast.ana.read("table")
    assert cast.ana.post("counter-move", row, by=1).status_code == 403
    cast.rm.does("counter-edit", row, verb="remove")
    assert "The guild" not in cast.ana.read("table")
    undo_last(cast.rm, cast)
    assert "The guild" in cast.ana.read("table")


def test_players_move_and_undo_one_that_they_hold(cast):
    row = shared(cast, "Supplies", seen_by="holder")
    cast.ana.does("counter-move", row, by=-1)
    assert "Supplies 3 → 2" in cast.ben.read("table")
    undo_last(cast.ana, cast)
    assert value_of(row) == 3


def test_it_drifts_and_reminds_in_the_entry_that_moves_the_clock(cast):
    row = shared(cast, "The guild", value=0, most=6, drift=1, seen_by="rm", reminds=True)
    send(cast.rm, MoveClock(2 * DAY))
    assert value_of(row) == 2
    length = cast.campaign.length
    send(cast.rm, MoveClock(WEEK))
    assert (value_of(row), cast.campaign.length) == (6, length + 1)
    assert 'Done<span class="unseen">: The guild is full.' in cast.rm.read("table")
    assert "guild" not in cast.ana.read("table")
    undo_last(cast.rm, cast)
    assert value_of(row) == 2
    assert 'Done<span class="unseen">: The guild' not in cast.rm.read("table")


def test_each_refills_at_its_own_time(cast):
    times = ("rest", "fight", "night", "midnight")
    rows = [shared(cast, when, value=0, refills=when) for when in times]
    cast.rm.does("talishar-rest", who=[cast.named("Brann").key])
    assert list(map(value_of, rows)) == [3, 0, 0, 0]
    cast.rm.does("fight-new", creature="goblin", number=1, verb="start")
    cast.rm.does("fight-end", cast.fight)
    assert list(map(value_of, rows)) == [3, 3, 0, 0]
    cast.rm.does("night-begin")
    assert list(map(value_of, rows)) == [3, 3, 3, 0]
    send(cast.rm, MoveClock(DAY))
    assert list(map(value_of, rows)) == [3, 3, 3, 3]


def test_a_rest_refills_what_its_hours_ran_down(cast):
    row = shared(cast, "Warmth", value=10, most=10, drift=-1, every="hour", refills="rest")
    cast.rm.does("talishar-rest", who=[cast.named("Brann").key])
    assert value_of(row) == 10


def test_a_pages_counter_is_hidden_whenever_the_page_is(cast):
    page = send(cast.rm, CreatePage(Draft("The siege", body="Walls.", audience=Audience.PUBLIC)))
    row = shared(cast, "Breach", page.key, value=0, drift=1, seen_by="holder")
    shared(cast, "Traitor", page.key, seen_by="rm")
    cast.rm.does("counter-move", row, by=1)
    send(cast.rm, MoveClock(DAY))
    for route in ("page", "page-beside"):
        text = cast.ana.read(route, page)
        assert "Lower Breach" in text
        assert "Traitor" not in text
    cast.rm.does("page-edit", page, audience="secret")
    assert cast.ana.post("counter-move", row, by=1).status_code == 404
    assert "Breach" not in cast.ana.read("table") + cast.ana.read("history")
    cast.rm.does("page-delete", page)
    send(cast.rm, MoveClock(DAY))
    assert value_of(row) == 2
