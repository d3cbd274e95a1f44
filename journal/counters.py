"""Counters on pages and on the campaign."""

from collections.abc import Callable
from typing import Any

from campaigns import snapshots
from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign
from campaigns.refusals import Forbidden, find_in, revised
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.dials import Dial
from common.jinja import url
from journal import access, reminders, table_cache
from journal.models import Page, SharedCounter
from play.counters.moving import Movement
from rules import counters
from rules.counters import Counter, Refill
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Report

MOST = 200
COUNTERS = "the counters"  # What a notice calls a change to any of them.

ROWS = snapshots.part(
    SharedCounter.objects.filter(campaign=snapshots.CAMPAIGN, void=False),
    in_play=frozenset({"data"}),
    aspects=lambda row: {COUNTERS: row.data},
)


def in_play(campaign: Campaign) -> list[tuple[SharedCounter, Page | None]]:
    """Each with its page, if it has one. Those of deleted pages are left out."""
    rows = ROWS.of(campaign)
    pages = table_cache.pages(campaign, frozenset(row.page for row in rows if row.page))
    return [(row, pages.get(row.page)) for row in rows if not row.page or row.page in pages]


def seen(viewer: Viewer) -> dict[str, SharedCounter]:
    return {
        row.key: row
        for row, page in in_play(viewer.campaign)
        if (viewer.is_rm or not row.counter.is_secret)
        and (page is None or table_cache.may_read(viewer, page))
    }


def may_move(viewer: Viewer, counter: Counter) -> bool:
    return viewer.is_rm or counter.seen_by == "holder"


def dial(viewer: Viewer, row: SharedCounter) -> Dial:
    counter, address = row.counter, url("counter-move", viewer.campaign.pk, row.key)
    return Dial.of(counter, address if may_move(viewer, counter) else "")


def dials_on(viewer: Viewer, page: str) -> dict[str, Dial]:
    """By key. A blank `page` gives the campaign's own."""
    return {key: dial(viewer, row) for key, row in seen(viewer).items() if row.page == page}


def insist_room(campaign: Campaign, more: int) -> None:
    if more and len(in_play(campaign)) + more > MOST:
        raise Refusal(f"A campaign and its pages hold {MOST} counters. Remove one first.")


class AddCounter(Command, tag="counter.add"):
    counter: Counter
    page: Key = ""

    def run(self, action: Action) -> SharedCounter:
        if self.page:
            access.visible(action.viewer, self.page)
        insist_room(action.campaign, 1)
        row = SharedCounter(page=self.page)
        row.counter = self.counter
        action.add(row)
        _tell_rm(action, f"A new counter: {row}, {counters.movement(None, self.counter)}.")
        return row


class EditCounter(Command, tag="counter.edit"):
    key: Key
    values: dict[str, Any]  # Only those that its sender changed.

    def run(self, action: Action) -> None:
        row = find_in(seen(action.viewer), self.key)
        if (counter := revised(row.counter, self.values)) != row.counter:
            row.counter = counter
            action.change(row)
            _tell_rm(action, f"The counter {row} is changed.")


class RemoveCounter(Command, tag="counter.remove"):
    key: Key

    def run(self, action: Action) -> None:
        row = find_in(seen(action.viewer), self.key)
        row.void = True
        action.change(row)
        _tell_rm(action, f"The counter {row} is removed.")


class MoveCounter(Movement, tag="counter.move"):
    key: Key

    def run(self, action: Action) -> None:
        row = movable(action.viewer, self.key)
        outcome: Outcome[Any] = Outcome("")
        if not (news := _put(action, outcome, row, self.moved(row.counter), reminds=True)):
            return
        outcome.title = news
        audience = Audience.PUBLIC if _is_public(row) else Audience.SECRET
        if audience == Audience.SECRET and not action.viewer.is_rm:
            audience = Audience.PRIVATE
        readers = [action.member.key]
        action.log(EntryKind.COUNTER, outcome.report(), audience=audience, readers=readers)


def movable(viewer: Viewer, key: str) -> SharedCounter:
    row = find_in(seen(viewer), key)
    if not may_move(viewer, row.counter):
        raise Forbidden(f"Only the {viewer.campaign.system.referee} moves that.")
    return row


def refill(action: Action, outcome: Outcome[Any], when: Refill, **kwargs: Any) -> None:
    """Refill those that are due, in the entry that `outcome` is about to make."""
    rows = [row for row, _ in in_play(action.campaign) if row.counter.refills == when]
    _change(action, outcome, rows, lambda counter: counter.refilled(when), reminds=False)


def elapse(action: Action, outcome: Outcome[Any], **kwargs: Any) -> None:
    """Move those that go by the clock, in the entry that has just moved it."""
    end = action.campaign.clock
    rows = [row for row, _ in in_play(action.campaign) if row.counter.is_timed]
    _change(
        action, outcome, rows, lambda each: each.elapsed(end - outcome.seconds, end), reminds=True
    )


def _change(
    action: Action,
    outcome: Outcome[Any],
    rows: list[SharedCounter],
    change: Callable[[Counter], Counter],
    *,
    reminds: bool,
) -> None:
    for stored in rows:
        row = action.changing(stored)  # A rest may refill what its hours have moved.
        action.read(row, "data")
        counter = change(row.counter)
        # Midnight's refill is expected, as any other is.
        if news := _put(action, outcome, row, counter, reminds=reminds and bool(counter.drift)):
            outcome.note(f"{news}.", seen_by=EVERYONE if _is_public(row) else RM)


def _put(
    action: Action, outcome: Outcome[Any], row: SharedCounter, counter: Counter, *, reminds: bool
) -> str:
    """Returns how it has moved, or nothing if it has not."""
    if (was := row.counter) == counter:
        return ""
    row.counter = counter
    action.change(row)
    if reminds and counter.reminder:
        reminders.remind_now(action, text := f"{counter.name} is {counter.reminder}.", row.page)
        outcome.note(text, "reminder", RM)
    return f"{counter.name} {counters.movement(was, counter)}"


def _is_public(row: SharedCounter) -> bool:
    """A page's counter is not, since the log would still tell of it once the page was hidden."""
    return not (row.page or row.counter.is_secret)


def _tell_rm(action: Action, news: str) -> None:
    action.log(EntryKind.COUNTER, Report(news), audience=Audience.SECRET)
