"""A month, laid out in weeks."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from calendars.happenings import Happening
from rules.calendars.almanac import Almanac, Day
from rules.calendars.moons import Phase

# A longer week has no room on a phone. It is laid out in sevens, and each day says its weekday.
WIDEST_WEEK, USUAL_WEEK = 10, 7
ABBREVIATED = 3
MOST_IN_A_CELL = 3


class Cell(NamedTuple):
    day: Day
    label: str
    name: str  # As it is typed.
    weekday: str
    phases: list[Phase]
    happenings: Sequence[Happening]

    @property
    def quarters(self) -> list[Phase]:
        return [phase for phase in self.phases if phase.is_quarter]

    @property
    def glimpse(self) -> Sequence[Happening]:
        return self.happenings[:MOST_IN_A_CELL]


class Week(NamedTuple):
    cells: list[Cell | None]
    is_apart: bool = False  # It is one day that has no weekday, and takes the whole row.


class MonthGrid:
    def __init__(
        self, almanac: Almanac, day: int, happenings: Mapping[int, Sequence[Happening]] = {}
    ) -> None:
        self.almanac, self.name, self.days = almanac, almanac.month_name(day), almanac.month_of(day)
        self.cells = [self._cell(number, happenings.get(number, ())) for number in self.days]
        self.chosen = self.cells[day - self.days[0]]
        week = almanac.calendar.weekdays
        self.has_headings = 1 < len(week) <= WIDEST_WEEK
        self.width = len(week) if self.has_headings else USUAL_WEEK
        date, self.after = self.chosen.day.date, self.days[-1] + 1
        self.before = almanac.month_of(self.days[0] - 1)[0]
        self.year_before, self.year_after = (
            almanac.new_year(year) + almanac.year(year).months[date.month - 1].offset
            for year in (date.year - 1, date.year + 1)
        )

    @property
    def headings(self) -> list[tuple[str, str]]:
        """Each weekday's name, and its first letters if those tell them apart."""
        week = self.almanac.calendar.weekdays
        short = [name[:ABBREVIATED] for name in week]
        return list(zip(week, short if len(set(short)) == len(week) else week, strict=True))

    def weeks(self) -> Iterator[Week]:
        """A day outside the week parts its row in two, so the others keep their columns."""
        row: list[Cell | None] = []
        for cell in self.cells:
            weekday = cell.day.weekday
            has_week = bool(self.almanac.calendar.weekdays)
            is_apart = weekday is None and (has_week or not cell.day.is_in_month)
            if row and (is_apart or len(row) == self.width):
                yield self._padded(row)
                row = []
            if is_apart:
                yield Week([cell], is_apart=True)
                continue
            if weekday and self.has_headings and not row:
                row += [None] * weekday
            row.append(cell)
        if row:
            yield self._padded(row)

    def _padded(self, row: list[Cell | None]) -> Week:
        return Week(row + [None] * (self.width - len(row)))

    def _cell(self, number: int, happenings: Sequence[Happening]) -> Cell:
        almanac, day = self.almanac, self.almanac.day(number)
        label = str(day.place) if day.is_in_month else almanac.short_name(number)
        return Cell(
            day,
            str(number).replace("-", "−") if almanac.is_plain else label,
            almanac.day_name(number),
            almanac.weekday_name(number),
            almanac.phases(number),
            happenings,
        )
