"""Reading a date as people type it."""

import pytest
from msgspec import structs

from rules.calendars.almanac import PLAIN_DAYS, Almanac
from rules.calendars.model import Calendar, Date, Month
from rules.calendars.presets import EARTH, LANTERN_YEARS
from rules.calendars.reading import read_day, split_time
from rules.refusal import Refusal
from tests.rules.test_calendars import invented

JUNE = Almanac(structs.replace(EARTH, start=Date(year=1897, month=6, day=10)))  # A Thursday.
LANTERNS = Almanac(LANTERN_YEARS)


@pytest.mark.parametrize(
    ("almanac", "typed", "meant"),
    [
        *(
            (JUNE, typed, "3 March 1898 AD")
            for typed in (
                *("3 March 1898", "March 3rd, 1898 AD", "the 3rd of march", "3 mar.", "1898-03-03"),
                *("1898/3/3", "Thursday, 3 March 1898", "3-Mar-1898", "3march"),
            )
        ),
        (JUNE, "10 June", "10 June 1897 AD"),
        (JUNE, "July", "1 July 1897 AD"),
        (JUNE, "May 1901", "1 May 1901 AD"),
        (JUNE, "29 Feb", "29 February 1904 AD"),
        (JUNE, "15 March 44 BC", "15 March 44 BC"),
        (JUNE, "800 AD", "1 January 800 AD"),
        (JUNE, "Tomorrow", "11 June 1897 AD"),
        (JUNE, "next thu", "17 June 1897 AD"),
        (JUNE, "Day 22", "1 July 1897 AD"),
        (JUNE, "new year’s day", "1 January 1898 AD"),
        (LANTERNS, "sunstand", "Sunstand 412 AL"),
        (LANTERNS, "spare 416", "The Spare Day 416 AL"),
        (LANTERNS, "Lantern Nights 3", "3 Lantern Nights 412 AL"),
        (LANTERNS, "2nd day of Tithe Fair", "17 Windfall 412 AL"),
        (PLAIN_DAYS, "16", "Day 16"),
        (PLAIN_DAYS, "day -3", "Day −3"),
    ],
)
def test_a_date_to_come_is_read(almanac, typed, meant):
    assert almanac.day_name(read_day(almanac, typed, 1, earliest=1)) == meant


def test_a_date_of_history_is_in_this_year_or_may_be_a_year_alone():
    read = [JUNE.day_name(read_day(JUNE, typed, 1)) for typed in ("3 March", "1066")]
    assert read == ["3 March 1897 AD", "1 January 1066 AD"]


@pytest.mark.parametrize(
    ("almanac", "typed", "reason"),
    [
        (JUNE, "31 June", "June has no day 31"),
        (JUNE, "29 February 1900", "February has no day 29 in 1900 AD"),
        (JUNE, "1898-13-01", "no month 13"),
        (JUNE, "3/4/1898", "Write it like 10 June 1897 AD"),
        (JUNE, "3 Smarch", "Write it like"),
        (JUNE, "3 March April", "Write it like"),
        (JUNE, "Monday 3 March 1898", "not a Monday"),
        (JUNE, "1 May 0", "The year before 1 is 1 BC"),
        (JUNE, "1 May 99999999999", "too far"),
        (JUNE, "9" * 5000, "Write it like"),
        (JUNE, "", "Write it like"),
        (LANTERNS, "The Spare Day 413", "There is no The Spare Day in 413 AL"),
        (PLAIN_DAYS, "3 March", "Write it like Day 1"),
    ],
)
def test_what_is_no_date_is_refused_with_the_reason(almanac, typed, reason):
    with pytest.raises(Refusal, match=reason):
        read_day(almanac, typed, 1, earliest=1)


ALIKE = Calendar(
    months=tuple(Month(name=name, days=3) for name in ("Sun", "Sun Fall", "Day", "Éte-2", "三月")),
    weekdays=("Sun", "Fall", "The Day"),
    era="of the Sun",
)


@pytest.mark.parametrize("calendar", [ALIKE, LANTERN_YEARS, *map(invented, range(12))])
def test_every_date_that_we_write_reads_back(calendar):
    almanac = Almanac(calendar)
    for number in range(-40, 40):
        assert read_day(almanac, almanac.day_name(number), 1) == number
        assert read_day(almanac, almanac.full_name(number), 1, earliest=1) == number


@pytest.mark.parametrize(
    ("typed", "left", "hours"),
    [
        ("3 March 1898, 14:30", "3 march 1898", 14.5),
        ("tomorrow at 2pm", "tomorrow", 14),
        ("Friday noon", "friday", 12),
        ("12:30 am", "", 0.5),
        ("Day 16", "day 16", None),
    ],
)
def test_a_time_may_follow_the_date(typed, left, hours):
    assert split_time(JUNE, typed) == (left, hours and hours * 3600)


def test_a_year_of_the_era_am_is_not_taken_for_a_time():
    almanac = Almanac(structs.replace(EARTH, era="AM"))
    assert split_time(almanac, "3 March 12 AM") == ("3 march 12 am", None)
