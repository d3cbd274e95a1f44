"""The date wherever the clock shows, and typing one."""

import csv
import io

import pytest

from play.effects import LayEffect
from rules.calendars.presets import EARTH
from rules.clock import DAY, HOUR
from tests.calendars.helpers import adopt, dated
from tests.counters.helpers import send


def test_changing_the_calendar_renames_the_days_and_moves_nothing(cast):
    cast.rm.does("clock", preset=DAY)
    cast.rm.does("reminders", text="The debt", amount=10, unit=DAY)
    page = dated(cast.rm, "The flood", "day 5")
    assert "Day 2, 08:00" in cast.ana.read("table")
    adopt(cast)
    assert (cast.campaign.clock, cast.campaign.reminders.get().due) == (32 * HOUR, 272 * HOUR)
    assert "36 Longlight 412 AL, 08:00" in cast.rm.read("reminders")
    assert "29 Longlight 412 AL" in cast.ana.read("page", page)
    table = cast.ana.read("table")
    assert "Millday, 08:00" in table
    assert ">26 Longlight 412 AL, 08:00</time>" in table
    assert "The clock moves on 1 day, to Day 2, 08:00" in table
    cast.rm.does("undo", cast.last)
    assert cast.campaign.calendar is None
    assert ">Day 2, 08:00</time>" in cast.ana.read("table")


def test_undoing_one_change_takes_the_later_ones_along(cast):
    adopt(cast)
    first = cast.last
    adopt(cast, EARTH)
    later = cast.last
    assert later.key in [each.key for each in cast.rm.get("undo", first).context["chain"]]
    cast.rm.does("undo", first, through=later.key)
    assert cast.campaign.calendar is None


def test_training_and_effects_end_on_dates(cast):
    adopt(cast)
    cast.ana.does("talishar-train", cast.fighter, track="skill:swords")
    cast.rm.does("talishar-course", cast.fighter, price=0)
    assert "ends on 15 Haymow 412 AL, 08:00" in cast.ana.read("table")
    send(cast.rm, LayEffect([cast.fighter.key], words="Blessed", lasts="days", length=12))
    sheet = cast.ana.read("sheet", cast.fighter)
    assert "Ends 15 Haymow 412 AL, 08:00" in sheet
    assert "Ends Sunstand 412 AL, 08:00" in sheet
    cast.rm.does("clock", day="1 Haymow")
    assert "Sunstand 412 AL, 08:00" in str(cast.last.facts)


@pytest.mark.parametrize(
    ("typed", "reached"),
    [
        ({"day": "3rd of haymow"}, "3 Haymow 412 AL, 08:00"),
        ({"day": "Sunstand", "time": "21:30"}, "Sunstand 412 AL, 21:30"),
        ({"day": "tomorrow at 2pm"}, "26 Longlight 412 AL, 14:00"),
        ({"day": "25 Longlight"}, "25 Longlight 413 AL, 08:00"),
        ({"time": "06:00"}, "26 Longlight 412 AL, 06:00"),
    ],
)
def test_a_typed_date_sets_a_reminder_and_moves_the_clock(cast, typed, reached):
    adopt(cast)
    cast.rm.does("reminders", text="The debt", **typed)
    cast.rm.does("clock", **typed)
    assert cast.last.report.title.endswith(f"to {reached}")
    assert f"Reminder, for {reached}: The debt" in cast.rm.read("table")


def test_a_date_that_will_not_do_is_refused_and_kept(cast):
    adopt(cast)
    for typed, reason in {
        "40 Haymow": "Haymow has no day 40",
        "1 Furrow 412": "The clock only moves on",
        "1 Furrow 500": "over ten years away",
        "soon": "Write it like 25 Longlight 412 AL",
    }.items():
        said = cast.rm.is_refused("clock", day=typed)
        assert reason in said
        assert f'value="{typed}"' in said
    assert "Say either" in cast.rm.is_refused("clock", day="tomorrow", amount=2)


def test_a_page_is_dated_in_its_editor(cast):
    adopt(cast)
    page = dated(cast.ana, "The flood", "")
    assert "has no day 37" in cast.ana.is_refused("page-edit", page, date="37 Furrow")
    cast.ana.does("page-edit", page, date="Sunstand 3 BL")
    assert "Sunstand 3 BL" in cast.ben.read("page", page)
    cast.ana.does("page-edit", page, date="")
    assert cast.campaign.pages.get().day is None


def test_the_historys_files_keep_their_columns_and_add_the_date(cast):
    adopt(cast)
    cast.rm.does("clock", preset=DAY)
    day = {"date": "26 Longlight"}
    text = cast.ana.get("history-export", "csv", **day).getvalue().decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(text))
    assert (row["Game time"], row["Game date"]) == ("Day 2, 08:00", "26 Longlight 412 AL")
    assert list(row)[-2:] == ["Stands", "Game date"]
    json = cast.ana.get("history-export", "json", **day).getvalue().decode()
    assert f'"clock":{32 * HOUR},"date":"26 Longlight 412 AL"' in json
    assert "Write it like" in cast.ana.read("history", date="soon")
