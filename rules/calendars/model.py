"""A calendar as it is stored. Months and weekdays are counted from 1."""

from collections import Counter
from math import lcm
from typing import Annotated

from msgspec import Meta

from rules.fields import Record
from rules.names import fold

NAME_LENGTH, ERA_LENGTH = 40, 20
MOST_MONTHS, MOST_WEEKDAYS, MOST_FESTIVALS, MOST_MOONS = 60, 20, 100, 8
LONGEST_MONTH, LONGEST_FESTIVAL = 1000, 30
FURTHEST_YEAR, LONGEST_CYCLE, LONGEST_LEAP_RULE = 1_000_000, 100_000, 10_000
FURTHEST_DAY = 2 * 10**9  # From day 1, either way.

Name = Annotated[str, Meta(min_length=1, max_length=NAME_LENGTH)]
Era = Annotated[str, Meta(max_length=ERA_LENGTH)]
Years = Annotated[int, Meta(ge=0, le=LONGEST_LEAP_RULE)]
DayNumber = Annotated[int, Meta(ge=-FURTHEST_DAY, le=FURTHEST_DAY)]


class Month(Record, frozen=True):
    name: Name
    days: Annotated[int, Meta(ge=1, le=LONGEST_MONTH)]
    leap_days: Annotated[int, Meta(ge=0, le=LONGEST_FESTIVAL)] = 0  # Added in a leap year.

    def length(self, *, leap: bool) -> int:
        return self.days + self.leap_days * leap


class Festival(Record, frozen=True):
    name: Name
    month: Annotated[int, Meta(ge=1, le=MOST_MONTHS)]
    # With no day of the month, it has days of its own, which follow that month.
    day: Annotated[int, Meta(ge=1, le=LONGEST_MONTH + LONGEST_FESTIVAL)] | None = None
    days: Annotated[int, Meta(ge=1, le=LONGEST_FESTIVAL)] = 1
    outside_week: bool = False
    leap_only: bool = False


class Moon(Record, frozen=True):
    name: Name
    cycle: Annotated[float, Meta(ge=1, le=LONGEST_CYCLE)]  # In days.
    age: Annotated[float, Meta(ge=0, le=LONGEST_CYCLE)] = 0  # Days since new, as year 1 began.


class LeapRule(Record, frozen=True):
    """Every 4 years, but not every 100, but every 400. A 0 leaves that part out."""

    every: Years = 0
    but_not: Years = 0
    but_every: Years = 0

    def count(self, through: int) -> int:
        """The leap years from year 1 `through` this one. Before year 0 it counts backwards."""
        skipped = lcm(self.every, self.but_not)
        periods = ((self.every, 1), (skipped, -1), (lcm(skipped, self.but_every), 1))
        return sum(sign * (through // period) for period, sign in periods if period)

    def holds(self, year: int) -> bool:
        return self.count(year) > self.count(year - 1)


class Date(Record, frozen=True):
    """A `day` past the end of its month is one of the festival days that follow it."""

    year: Annotated[int, Meta(ge=-FURTHEST_YEAR, le=FURTHEST_YEAR)] = 1  # The one before 1 is 0.
    month: Annotated[int, Meta(ge=1, le=MOST_MONTHS)] = 1
    day: Annotated[int, Meta(ge=1)] = 1


class Calendar(Record, frozen=True):
    """Weekdays and moons are fixed to year 1, so that they stay true if `start` is moved."""

    months: Annotated[tuple[Month, ...], Meta(min_length=1, max_length=MOST_MONTHS)]
    weekdays: Annotated[tuple[Name, ...], Meta(max_length=MOST_WEEKDAYS)] = ()
    festivals: Annotated[tuple[Festival, ...], Meta(max_length=MOST_FESTIVALS)] = ()
    moons: Annotated[tuple[Moon, ...], Meta(max_length=MOST_MOONS)] = ()
    leap: LeapRule = LeapRule()
    era: Era = ""
    # If it is named, the years before 1 count backwards in it, and there is no year 0.
    era_before: Era = ""
    first_weekday: Annotated[int, Meta(ge=1, le=MOST_WEEKDAYS)] = 1  # Of year 1.
    start: Date = Date()  # The date of day 1.

    def __post_init__(self) -> None:
        """Raises `ValueError` with a reason for the RM, so that no unsound calendar exists."""
        self._check_names()
        if any("," in name for name in self.weekdays):
            raise ValueError("A weekday's name cannot hold a comma.")
        for festival in self.festivals:
            self._check_festival(festival)
        if self.first_weekday > max(1, len(self.weekdays)):
            raise ValueError("Year 1 begins on a weekday that the week does not have.")
        start, leap = self.start, self.leap.holds(self.start.year)
        if start.month > len(self.months):
            raise ValueError("The date of day 1 is in a month that the year does not have.")
        month = self.months[start.month - 1]
        days = month.length(leap=leap) + sum(f.days for f in self.after(start.month, leap=leap))
        if start.day > days:
            raise ValueError(f"{month.name} has no day {start.day} in that year.")

    def kept(self, *, leap: bool) -> list[Festival]:
        return [each for each in self.festivals if leap or not each.leap_only]

    def after(self, month: int, *, leap: bool) -> list[Festival]:
        """The festivals that stand between this month and the next."""
        return [each for each in self.kept(leap=leap) if each.month == month and not each.day]

    def _check_names(self) -> None:
        """A date that is written out must mean one day when it is typed back in."""
        dated = [m.name for m in self.months] + [f.name for f in self.festivals if not f.day]
        eras = [name for name in (self.era, self.era_before) if name]
        for names in (dated, self.weekdays, eras):
            uses = Counter(map(fold, names))
            for name in names:
                if not any(map(str.isalpha, name)):
                    raise ValueError(f"“{name}” needs a letter in it, to tell it from a number.")
                if uses[fold(name)] > 1:
                    raise ValueError(f"“{name}” is used twice. Give each a name of its own.")

    def _check_festival(self, festival: Festival) -> None:
        if festival.month > len(self.months):
            raise ValueError(f"{festival.name} is in a month that the year does not have.")
        month = self.months[festival.month - 1]
        if festival.day and festival.day > month.length(leap=True):
            raise ValueError(f"{festival.name} is on a day that {month.name} does not have.")
