"""The date of any day on the clock, and the day of any date, in constant time."""

from hashlib import blake2b
from typing import NamedTuple

from msgspec import json

from rules import clock
from rules.calendars import moons
from rules.calendars.model import Calendar, Date, Month
from rules.calendars.years import Year

LONG_RUN = 10**12  # Years enough that their mean length is the calendar's own.


class Day(NamedTuple):
    number: int  # On the clock, whose first is 1.
    date: Date
    within: str  # Its month, or the festival between months that it is part of.
    place: int  # In that, from 1. It is 0 for a festival of a single day.
    is_in_month: bool
    weekday: int | None  # An index of the calendar's `weekdays`, unless it is outside the week.
    festivals: tuple[str, ...]


class Almanac:
    """A calendar, worked out."""

    is_plain = False

    def __init__(self, calendar: Calendar) -> None:
        self.calendar = calendar
        # Tells a page that was drawn by another calendar.
        self.stamp = blake2b(json.encode(calendar), digest_size=4).hexdigest()
        self._common, self._leap = Year(calendar, leap=False), Year(calendar, leap=True)
        self._run = self._days_before(LONG_RUN + 1)
        self._day_zero = self._elapsed(calendar.start) - 1

    def year(self, year: int) -> Year:
        return self._leap if self.calendar.leap.holds(year) else self._common

    def number(self, date: Date) -> int:
        return self._elapsed(date) - self._day_zero

    def new_year(self, year: int) -> int:
        """The number of its first day."""
        return self._days_before(year) - self._day_zero

    def elapsed(self, number: int) -> int:
        """The days from the start of year 1 to the start of this one."""
        return number + self._day_zero

    def day(self, number: int) -> Day:
        year = self._year_of(self.elapsed(number))
        shape, offset = self.year(year), number - self.new_year(year)
        stretch = shape.stretch_at(offset)
        in_month = offset - shape.months[stretch.month - 1].offset + 1
        return Day(
            number,
            Date(year=year, month=stretch.month, day=in_month),
            stretch.name,
            offset - stretch.offset + 1 if stretch.is_month or stretch.days > 1 else 0,
            stretch.is_month,
            self._weekday(year, offset),
            tuple(shape.festivals.get(offset, ())),
        )

    def month_of(self, number: int) -> range:
        """The numbers of the days in that day's month, and in the festivals that follow it."""
        date = self.day(number).date
        shape, first = self.year(date.year), number - date.day + 1
        return range(first, first + sum(s.days for s in shape.stretches if s.month == date.month))

    def phases(self, number: int) -> list[moons.Phase]:
        return [moons.phase(moon, self.elapsed(number)) for moon in self.calendar.moons]

    def year_name(self, year: int) -> str:
        if year < 1 and self.calendar.era_before:
            return f"{1 - year} {self.calendar.era_before}"
        return f"{year} {self.calendar.era}".replace("-", "−", year < 0).strip()

    def month_name(self, number: int) -> str:
        """'March 1204 AD'."""
        date = self.day(number).date
        return f"{self.calendar.months[date.month - 1].name} {self.year_name(date.year)}"

    def day_name(self, number: int) -> str:
        """'3 March 1204 AD', or 'Midwinter 1204 AD'."""
        day = self.day(number)
        return f"{self.short_name(number)} {self.year_name(day.date.year)}"

    def short_name(self, number: int) -> str:
        """'3 March'."""
        day = self.day(number)
        return f"{day.place} {day.within}" if day.place else day.within

    def weekday_name(self, number: int) -> str:
        weekday = self.day(number).weekday
        return "" if weekday is None else self.calendar.weekdays[weekday]

    def full_name(self, number: int) -> str:
        """'Wednesday, 3 March 1204 AD'."""
        return ", ".join(filter(None, [self.weekday_name(number), self.day_name(number)]))

    def date(self, moment: int) -> str:
        """'3 March 1204 AD, 14:05'."""
        return f"{self.day_name(clock.day_of(moment))}, {clock.time_of(moment)}"

    def span(self, first: int, last: int) -> str:
        """'3 March 1204 AD to 9 March 1204 AD', of two moments on the clock."""
        days = dict.fromkeys(clock.day_of(moment) for moment in (first, last))
        return " to ".join(map(self.day_name, days))

    def _elapsed(self, date: Date) -> int:
        month = self.year(date.year).months[date.month - 1]
        return self._days_before(date.year) + month.offset + date.day - 1

    def _days_before(self, year: int) -> int:
        return self._total_before(year, self._common.days, self._leap.days)

    def _total_before(self, year: int, common: int, leap: int) -> int:
        """The sum, from year 1 up to this one, of what each kind of year has."""
        return (year - 1) * common + self.calendar.leap.count(year - 1) * (leap - common)

    def _year_of(self, elapsed: int) -> int:
        """Years of the mean length give a guess, and each step closes part of what is left."""
        year = elapsed * LONG_RUN // self._run + 1
        while not 0 <= (offset := elapsed - self._days_before(year)) < self.year(year).days:
            year += offset // self._leap.days or 1
        return year

    def _weekday(self, year: int, offset: int) -> int | None:
        week, shape = self.calendar.weekdays, self.year(year)
        if not (week and shape.is_in_week(offset)):
            return None
        common, leap = (each.weekdays_before(each.days) for each in (self._common, self._leap))
        passed = self._total_before(year, common, leap) + shape.weekdays_before(offset)
        return (self.calendar.first_weekday - 1 + passed) % len(week)


class PlainDays(Almanac):
    """Day 1, Day 2 and so on. Where a month is wanted, four weeks stand for one."""

    is_plain = True

    def __init__(self) -> None:
        super().__init__(Calendar(months=(Month(name="Days", days=28),)))
        self.stamp = ""

    def month_name(self, number: int) -> str:
        days = self.month_of(number)
        return f"Days {days[0]} to {days[-1]}".replace("-", "−")

    def day_name(self, number: int) -> str:
        return self.short_name(number)

    def short_name(self, number: int) -> str:
        return f"Day {number}".replace("-", "−")


PLAIN_DAYS = PlainDays()


def almanac_of(calendar: Calendar | None) -> Almanac:
    return Almanac(calendar) if calendar else PLAIN_DAYS
