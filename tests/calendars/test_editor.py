"""The calendar's editor."""

from io import BytesIO

import pytest
from msgspec import structs

from calendars.editing import after_step
from rules.calendars import model
from rules.calendars.model import Calendar, Date, Festival, Moon
from rules.calendars.presets import EARTH, LANTERN_YEARS
from rules.clock import DAY
from tests.calendars.helpers import adopt, dated, fields
from tests.rules.test_calendars import months
from transfer.archive.importing import import_campaign

LARGEST = Calendar(
    months=months(model.MOST_MONTHS, model.LONGEST_MONTH),
    festivals=tuple(
        Festival(name=f"Feast {n}", month=1, day=1, outside_week=True, leap_only=True)
        for n in range(model.MOST_FESTIVALS)
    ),
    moons=(Moon(name="Moon", cycle=32.6, age=1.5),) * model.MOST_MOONS,
)
ROME = structs.replace(EARTH, start=Date(year=-43, month=3, day=15))


@pytest.mark.parametrize("calendar", [LANTERN_YEARS, ROME, LARGEST])
def test_a_calendar_is_saved_as_it_was_shown(cast, calendar):
    cast.rm.does("game-calendar-edit", **fields(cast, calendar))
    assert cast.campaign.almanac.calendar == calendar


def test_plain_days_can_be_chosen_again(cast):
    adopt(cast)
    cast.rm.does("game-calendar-edit", seen=cast.campaign.almanac.stamp)
    assert cast.campaign.calendar is None


def test_todays_date_weekday_and_moon_can_be_given_in_place_of_day_1s(cast):
    cast.rm.does("clock", preset=400 * DAY)
    today = {"anchor": "today", "day": 2, "month": "month1", "year": 90, "weekday": "Bellday"}
    cast.rm.does("game-calendar-edit", **fields(cast, **today, **{"moon2-phase": 4}))
    almanac = cast.campaign.almanac
    assert almanac.full_name(401) == "Bellday, 2 Thawing 90 AL"
    assert str(almanac.phases(401)[1]) == "The Lamb: full"


def test_a_festival_follows_its_month_as_rows_are_moved_added_and_removed(cast):
    data = fields(cast)
    for verb in ("up month2", "remove month7", "add months", "remove festival3", "add moons"):
        assert cast.rm.post("game-calendar-edit", **data, verb=verb).status_code == 200
        data, _ = after_step(data, verb)
    assert cast.campaign.calendar is None
    cast.rm.does("game-calendar-edit", **data)
    calendar = cast.campaign.almanac.calendar
    assert [calendar.months[n].name for n in (0, 1, -1)] == ["Furrow", "Thawing", "Month 11"]
    assert {each.name: calendar.months[each.month - 1].name for each in calendar.festivals} == {
        "First Plough": "Furrow",
        "Sunstand": "Longlight",
        "Tithe Fair": "Sheaving",
        "Lantern Nights": "Deepdark",
    }


def test_the_month_beside_the_editor_follows_what_is_typed(cast):
    typed = fields(cast, **{"month4-name": "<Sunny>"})
    preview = cast.rm.post("game-calendar-edit", **typed, verb="redraw").text
    assert "Today is Wellday, 25 &lt;Sunny&gt; 412 AL" in preview
    assert "Haymow 412 AL" in cast.rm.post("game-calendar-edit", **typed, verb="show 20").text
    broken = cast.rm.post("game-calendar-edit", **typed | {"month1-days": 0}, verb="redraw").text
    assert "Thawing, Days: Give 1 or more." in broken
    assert cast.campaign.calendar is None


def test_a_calendar_that_is_unsound_is_refused_with_the_reason(cast):
    for name, value, reason in (
        ("month2-name", "thawing", "is used twice"),
        ("month7-days", 10, "Tithe Fair is on a day that Windfall does not have"),
        ("day", 40, "Longlight has no day 40"),
        ("months", "", "A year needs a month"),
        ("year", 0, "There is no year 0"),
        ("but_every", 400, "Fill in “But not every” first"),
        ("weekdays", "a," * 21, "20 days at most"),
        ("moon1-cycle", "nan", "Enter a number"),
    ):
        assert reason in cast.rm.is_refused("game-calendar-edit", **fields(cast, **{name: value}))


def test_the_second_of_two_editors_is_told(cast):
    opened = fields(cast, EARTH)
    adopt(cast)
    said = cast.rm.is_refused("game-calendar-edit", **opened)
    assert "Someone changed the calendar" in said
    assert f'name="seen" value="{cast.campaign.almanac.stamp}"' in said


def test_the_calendar_and_dated_pages_go_through_an_archive(cast):
    adopt(cast)
    dated(cast.rm, "The founding", "Sunstand 20 BL")
    file = BytesIO(cast.rm.get("campaign-export").getvalue())
    copy = import_campaign(file, cast.ben.member.user)
    assert copy.almanac.calendar == LANTERN_YEARS
    assert copy.almanac.day_name(copy.pages.get().day) == "Sunstand 20 BL"
