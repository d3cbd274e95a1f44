"""The calendar. It renames the receiving campaign's days, and does not move its clock."""

from collections.abc import Collection, Sequence

import msgspec

from campaigns.calendar import SetCalendar
from campaigns.writing import Action
from rules.calendars.model import Calendar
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

    def write(self, action: Action, changes: Sequence[Change[CalendarPiece]]) -> None:
        SetCalendar(changes[0].piece.calendar).run(action)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        SetCalendar(None).run(action)
