"""Pins, quests and reminders at the table."""

import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from journal.models import Reminder
from rules.clock import DAY, HOUR
from tests.archive.files import exported, imported
from tests.journal.desk import Editor, write

MARKER = "Xyzzy"


def panel(person):
    [html] = (p["html"] for p in person.get("updates").json()["panels"] if p["id"] == "notebook")
    return html


def test_pins_are_the_rms_and_follow_their_pages(cast):
    page = write(cast.rm, "Barrow")
    before = panel(cast.ana)
    cast.rm.does("page-pin", page)
    assert panel(cast.ana) == before
    assert Editor(cast.rm, page).save(title="Tomb")
    assert "Tomb" in panel(cast.rm)
    assert "Tomb" in panel(imported(cast.rm, exported(cast.rm)))
    cast.rm.does("page-pin", page, unpin="yes")
    assert "Tomb" not in panel(cast.rm)


def test_players_see_their_open_quests_and_learn_of_no_hidden_change(cast):
    quest = write(cast.rm, "Ferry", "- [x] Ask\n- [ ] Pay", kind="quest")
    assert re.search("Ferry.*1 of 2", before := panel(cast.ben))
    assert Editor(cast.rm, quest).save(secret="- [ ] Sink it", body=f"{quest.body} %%note%%")
    cast.rm.does("page-delete", write(cast.rm, MARKER, audience="secret", kind="quest"))
    write(cast.rm, MARKER, audience="private", kind="quest", readers=[cast.ana.member.key])
    assert panel(cast.ben) == before
    assert MARKER in panel(cast.ana)
    assert Editor(cast.rm, quest).save(state="done")
    assert "Ferry" not in panel(cast.ben)


def test_the_table_asks_for_the_notebook_only_when_it_has_changed(cast):
    cast.rm.does("page-pin", write(cast.rm, "Barrow"))
    panel(cast.rm)
    with CaptureQueriesContext(connection) as asked:
        cast.rm.does("clock", preset=HOUR)
        panel(cast.ana)
    # Counters are part of the table's snapshot, whose one statement names them.
    statements = (query["sql"].replace("journal_sharedcounter", "") for query in asked)
    assert [sql for sql in statements if "journal_" in sql] == []


def test_a_reminder_comes_once_and_again_if_the_move_is_undone(cast):
    def comes(seconds):
        cast.rm.does("clock", preset=seconds)
        return MARKER in str(cast.last.report)

    length = cast.campaign.length
    cast.rm.does("reminders", text=MARKER, amount=2, unit=DAY)
    assert cast.campaign.length == length
    assert not comes(DAY)
    assert MARKER not in panel(cast.rm)
    assert comes(DAY)
    move = cast.last
    assert MARKER in panel(cast.rm)
    assert MARKER not in cast.ana.read("table") + cast.ana.read("history")
    assert "Nothing has that word" in cast.ana.read("search", q=MARKER)
    cast.rm.does("reminder-strike", Reminder.objects.get())
    assert MARKER not in panel(cast.rm)
    cast.rm.does("undo", move)
    assert MARKER not in panel(cast.rm)
    assert comes(10 * DAY)
    assert not comes(DAY)
    assert panel(cast.rm).count("/strike/") == 1
    assert MARKER in panel(imported(cast.rm, exported(cast.rm)))


def test_a_rest_brings_one_too_and_one_struck_out_can_be_put_back(cast):
    cast.rm.does("reminders", text=MARKER, day=1, time="09:30")
    reminder = Reminder.objects.get()
    cast.rm.does("reminder-strike", reminder)
    assert "Put back" in cast.rm.read("reminders")
    cast.rm.does("reminder-strike", reminder, back="yes")
    cast.rm.does("talishar-rest", who=[cast.fighter.key])
    assert f"Reminder, for Day 1, 09:30: {MARKER}" in cast.rm.read("table")


def test_a_reminder_needs_a_time_to_come(cast):
    for when, why in (
        ({}, "Say either"),
        ({"amount": 1, "day": 4}, "Say either"),
        ({"day": 1, "time": "07:00"}, "Day 1, 08:00 already"),
        ({"day": 10**6}, "ten years"),
    ):
        said = cast.rm.is_refused("reminders", text=MARKER, **when)
        assert why in said
        assert MARKER in said


def test_a_handouts_card_is_titled_as_its_page_is_for_as_long_as_that_can_be_read(cast):
    page = write(cast.rm, "Letter", audience="secret")
    cast.rm.does("page-show", page)
    assert Editor(cast.rm, page).save(title=MARKER)
    for route in ("table", "history"):
        assert f'<p class="title">{MARKER}</p>' in cast.ana.read(route)
    for readers in (
        {"audience": "secret"},
        {"audience": "private", "readers": cast.ben.member.key},
    ):
        assert Editor(cast.rm, page).save(**readers)
        sent = cast.ana.read("table") + cast.ana.read("history") + cast.ana.read("search", q="let")
        assert not re.search(f"{MARKER}|Letter", sent)
    assert MARKER in cast.ben.read("table")


def test_a_players_private_page_is_not_shown_from_beside_the_log_without_asking(cast):
    diary = write(cast.ana, "Diary", MARKER, "private")
    beside = cast.rm.read("page-beside", diary)
    assert "Private" in beside
    assert f'href="{cast.rm.url("page-show", diary)}" data-dialog' in beside
    assert "private to <b>Ana</b>" in cast.rm.read("page-show", diary)
    assert cast.ben.get("page-beside", diary).status_code == 404
    assert cast.rm.get("page-beside", diary, **{"as": cast.ben.member.key}).status_code == 404


def test_what_was_saved_over_is_found_and_embedded_no_more_until_it_is_restored(cast):
    inn, town = write(cast.rm, "Inn", MARKER, "secret"), write(cast.rm, "Town", "![[Inn]]")
    draft = inn.revisions.get()
    assert Editor(cast.rm, inn).save(body="Beds", audience="public")

    def sees_it():
        found = "Nothing has" not in cast.ana.read("search", q=MARKER)
        return found, MARKER in cast.ana.read("page-beside", town)

    assert sees_it() == (False, False)
    cast.rm.does("page-restore", inn, draft)
    assert sees_it() == (True, True)
