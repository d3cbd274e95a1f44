"""Calendars: the date of a day, the day of a date, and the moons."""

import random
from datetime import date

import pytest
from msgspec import ValidationError, convert, structs, to_builtins

from rules.calendars.almanac import PLAIN_DAYS, Almanac
from rules.calendars.model import Calendar, Date, Festival, LeapRule, Month, Moon
from rules.calendars.moons import PHASES
from rules.calendars.presets import EARTH, LANTERN_YEARS

WEEK = tuple(f"Weekday {letter}" for letter in "ABCDEFG")


def months(count, days):
    return tuple(Month(name=f"Month {n}", days=days) for n in range(1, count + 1))


def earth(year, month=1, day=1):
    return Almanac(structs.replace(EARTH, start=Date(year=year, month=month, day=day)))


def invented(seed):
    chance = random.Random(seed)
    lengths = [chance.randint(1, 9) for _ in range(chance.randint(1, 4))]
    return Calendar(
        months=tuple(
            Month(name=f"Month {n}", days=days, leap_days=chance.choice([0, 1, 30]))
            for n, days in enumerate(lengths, 1)
        ),
        weekdays=WEEK[: chance.randint(1, 7)],
        festivals=tuple(
            Festival(
                name=f"Feast {n}",
                month=chance.randint(1, len(lengths)),
                day=chance.choice([None, 1]),
                days=chance.randint(1, 3),
                outside_week=chance.random() < 0.5,
                leap_only=chance.random() < 0.3,
            )
            for n in range(chance.randint(0, 3))
        ),
        leap=LeapRule(**{part: chance.randint(0, 7) for part in LeapRule.__struct_fields__}),
        era_before=chance.choice(["", "BE"]),
        start=Date(year=chance.randint(-3, 3)),
    )


@pytest.mark.parametrize("step", [11, pytest.param(1, marks=pytest.mark.drill)])
def test_the_gregorian_calendar_agrees_with_datetime_from_1600_to_2400(step):
    almanac, zero = earth(2000), date(1999, 12, 31).toordinal()
    for ordinal in range(date(1600, 1, 1).toordinal(), date(2401, 1, 1).toordinal(), step):
        true, day = date.fromordinal(ordinal), almanac.day(ordinal - zero)
        assert structs.astuple(day.date) == (true.year, true.month, true.day)
        assert day.weekday == true.weekday()
        assert almanac.number(day.date) == ordinal - zero


def test_a_festival_outside_the_week_takes_no_weekday():
    feast = Festival(name="Feast", month=1, outside_week=True)
    almanac = Almanac(Calendar(months=months(12, 30), weekdays=WEEK, festivals=(feast,)))
    assert [almanac.full_name(day) for day in (1, 30, 31, 32)] == [
        "Weekday A, 1 Month 1 1",
        "Weekday B, 30 Month 1 1",
        "Feast 1",
        "Weekday C, 1 Month 2 1",
    ]
    assert almanac.month_of(31) == range(1, 32)


def test_a_festival_may_leave_the_week_or_the_months_alone():
    festivals = (
        Festival(name="Dated", month=1, day=2, outside_week=True),
        Festival(name="Between", month=1, days=2),
    )
    almanac = Almanac(Calendar(months=months(2, 3), weekdays=WEEK, festivals=festivals))
    assert [almanac.full_name(day) for day in range(2, 7)] == [
        "2 Month 1 1",
        "Weekday B, 3 Month 1 1",
        "Weekday C, 1 Between 1",
        "Weekday D, 2 Between 1",
        "Weekday E, 1 Month 2 1",
    ]


@pytest.mark.parametrize("age", [0, 0.3, 8.15, 16.3])
def test_a_fractional_moon_counts_festivals_and_never_drifts(age):
    almanac = Almanac(
        Calendar(
            months=months(13, 25),
            festivals=(Festival(name="Feast", month=6, outside_week=True),),
            moons=(Moon(name="Moon", cycle=32.6, age=age),),
        )
    )
    years = (*range(-5, 50), 999_999)
    assert len({tuple(almanac.phases(almanac.new_year(year))) for year in years}) == 1


def test_a_moon_counts_leap_days_and_is_full_once_a_cycle():
    almanac = earth(2024)
    full = [d for d in range(1, 367) if PHASES[almanac.phases(d)[0].eighth] == "full"]
    assert len(full) == 12
    assert [almanac.short_name(day) for day in full[:3]] == [
        "25 January",
        "24 February",
        "25 March",
    ]


@pytest.mark.parametrize("seed", range(40))
def test_any_calendar_agrees_with_counting_day_by_day_across_year_0(seed):
    calendar = invented(seed)
    almanac, rule, weekdays = Almanac(calendar), calendar.leap, []
    number = almanac.new_year(-8)
    for year in range(-8, 9):
        every, but_not, but_every = (n and year % n == 0 for n in structs.astuple(rule))
        leap = bool(every and (not but_not or but_every))
        for place, month in enumerate(calendar.months, 1):
            extra = sum(each.days for each in calendar.after(place, leap=leap))
            for in_month in range(1, month.length(leap=leap) + extra + 1):
                day = almanac.day(number)
                assert day.date == Date(year=year, month=place, day=in_month)
                assert almanac.number(day.date) == number
                weekdays += [] if day.weekday is None else [day.weekday]
                number += 1
    assert weekdays == [(weekdays[0] + n) % len(calendar.weekdays) for n in range(len(weekdays))]
    assert almanac.day(1).date == calendar.start
    assert almanac.number(almanac.day(10**10).date) == 10**10


def test_years_before_an_era_count_backwards_or_pass_through_0():
    assert [earth(1).day_name(day) for day in (0, 1)] == ["31 December 1 BC", "1 January 1 AD"]
    unnamed = Almanac(Calendar(months=months(1, 1), era="X-Y"))
    assert [unnamed.year_name(year) for year in (-1, 0, 1)] == ["−1 X-Y", "0 X-Y", "1 X-Y"]


def test_plain_days_read_as_numbers():
    assert PLAIN_DAYS.date(15 * 86400 + 3900) == "Day 16, 01:05"
    assert PLAIN_DAYS.month_name(29) == "Days 29 to 56"


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"months": []}, "length >= 1"),
        ({"weekdays": ["Sun", "sun"]}, "used twice"),
        ({"weekdays": ["1"]}, "needs a letter"),
        ({"festivals": [{"name": "Furrow", "month": 1}]}, "used twice"),
        ({"festivals": [{"name": "Feast", "month": 11}]}, "month that the year does not have"),
        ({"festivals": [{"name": "Feast", "month": 1, "day": 37}]}, "day that Thawing does not"),
        ({"first_weekday": 7}, "weekday that the week does not have"),
        ({"start": {"month": 11}}, "month that the year does not have"),
        ({"start": {"day": 37}}, "Thawing has no day 37"),
        ({"moons": [{"name": "Moon", "cycle": float("nan")}]}, "cycle"),
    ],
)
def test_an_unsound_calendar_cannot_be_read(change, reason):
    with pytest.raises(ValidationError, match=reason):
        convert(to_builtins(LANTERN_YEARS) | change, Calendar)
