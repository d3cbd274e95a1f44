"""Where the months and festivals fall in a year. A day's `offset` is 0 on the year's first."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from operator import attrgetter
from typing import NamedTuple

from rules.calendars.model import Calendar


class Stretch(NamedTuple):
    """The days of a month or of a festival."""

    name: str
    month: int  # The month that it is, or follows.
    offset: int
    days: int
    is_month: bool


class Year:
    """Every common year is alike, and so is every leap year."""

    def __init__(self, calendar: Calendar, *, leap: bool) -> None:
        self.stretches: list[Stretch] = []  # The months, and the festivals between them.
        self.months: list[Stretch] = []
        self.days = 0
        held = []
        for number, month in enumerate(calendar.months, 1):
            self.months.append(self._add(month.name, number, month.length(leap=leap), True))
            for festival in calendar.after(number, leap=leap):
                held.append((festival, self.days))
                self._add(festival.name, number, festival.days, False)
        for festival in calendar.kept(leap=leap):
            stretch = self.months[festival.month - 1]
            if festival.day and festival.day <= stretch.days:
                held.append((festival, stretch.offset + festival.day - 1))
        self.festivals: dict[int, list[str]] = defaultdict(list)  # By offset.
        self.held = [Stretch(f.name, f.month, first, f.days, False) for f, first in held]
        weekless = set()
        for festival, first in held:
            # One that runs past the year's end goes on in the first days of the year.
            for offset in {day % self.days for day in range(first, first + festival.days)}:
                self.festivals[offset].append(festival.name)
                if festival.outside_week:
                    weekless.add(offset)
        self._weekless = sorted(weekless)

    def stretch_at(self, offset: int) -> Stretch:
        return self.stretches[bisect_right(self.stretches, offset, key=attrgetter("offset")) - 1]

    def weekdays_before(self, offset: int) -> int:
        return offset - bisect_left(self._weekless, offset)

    def is_in_week(self, offset: int) -> bool:
        return self.weekdays_before(offset + 1) > self.weekdays_before(offset)

    def _add(self, name: str, month: int, days: int, is_month: bool) -> Stretch:
        self.stretches.append(stretch := Stretch(name, month, self.days, days, is_month))
        self.days += days
        return stretch
