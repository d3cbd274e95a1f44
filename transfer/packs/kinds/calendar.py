"""The calendar. It renames the receiving campaign's days, and does not move its clock."""

from collections.abc import Collection, Iterable, Sequence

import msgspec

from campaigns.calendar import SetCalendar
from campaigns.writing import Action
from rules.calendars.almanac import Almanac
from rules.calendars.model import Calendar
from rules.words import count
from transfer.packs.kinds.base import Change
from transfer.packs.kinds.rules import Single
from transfer.packs.pieces import Piece


class CalendarPiece(Piece, kw_only=True):
    calendar: Calendar


class Calendars(Single[CalendarPiece]):
    slug, noun, piece = "calendar", "calendar", CalendarPiece
    key, title, in_any_game = "ourseasons", "Calendar", True

    def current(self) -> CalendarPiece | None:
        stored = self.campaign.calendar
        calendar = stored and msgspec.convert(stored, Calendar)
        return CalendarPiece(key=self.key, name=self.title, calendar=calendar) if stored else None

    def differences(self, old: CalendarPiece, new: CalendarPiece) -> Iterable[str]:
        mine, theirs = _described(old.calendar), _described(new.calendar)
        details = super().differences(old, new) if mine == theirs else ()
        return f"Yours: {mine}", f"The pack's: {theirs}", *details

    def write(self, action: Action, changes: Sequence[Change[CalendarPiece]]) -> None:
        SetCalendar(changes[0].piece.calendar).run(action)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        SetCalendar(None).run(action)


def _described(calendar: Calendar) -> str:
    months, almanac = calendar.months, Almanac(calendar)
    span = " to ".join(dict.fromkeys([months[0].name, months[-1].name]))
    parts = [
        f"{count(len(months), 'month')} ({span})",
        f"{count(almanac.year(calendar.start.year).days, 'day')} in its first year",
        f"a week of {len(calendar.weekdays)}" if calendar.weekdays else "",
        "leap years" if calendar.leap.every else "",
        count(len(calendar.festivals), "festival") if calendar.festivals else "",
        count(len(calendar.moons), "moon") if calendar.moons else "",
        f"starting on {almanac.day_name(1)}",
    ]
    return ", ".join(filter(None, parts))
