"""Finding a night: dates, repeats, polls and who is coming."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import count, takewhile
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.utils import timezone

from campaigns.log.events import EntryKind, Event, NightPlanned, NightsProposed
from campaigns.writing import NOTED, Action
from nights.models import USUAL_MINUTES, Night
from nights.repeating import Repeats, occurrence, spelled
from nights.schedule import Schedule
from rules import words
from rules.refusal import Refusal
from rules.report import Report

HORIZON = timedelta(days=366)  # How far ahead nights that repeat are set.
MOST_AHEAD, MOST_PROPOSED = 250, 20


class When(NamedTuple):
    date: datetime
    zone: str = "UTC"
    minutes: int = USUAL_MINUTES


def add(action: Action, when: When, repeats: str = Repeats.NEVER) -> Night:
    _insist_free(action, when.date)
    action.add(night := Night(**when._asdict()))
    return _settle(action, night, "is set for", repeats)


def move(action: Action, night: Night, when: When, repeats: str = Repeats.NEVER) -> Night:
    """One that repeats already is moved alone, and keeps to the clock of the rest."""
    if night.first:
        when, repeats = when._replace(zone=night.zone), Repeats.NEVER
    if (night.date, night.minutes, repeats) == (when.date, when.minutes, Repeats.NEVER):
        return night
    news = "is set for" if night.date == when.date else "is moved to"
    _insist_free(action, when.date, but=night)
    night.date, night.zone, night.minutes = when
    return _settle(action, night, news, repeats)


def call_off(action: Action, night: Night) -> None:
    """One that repeats stays in the list, so that the gap is seen to be meant."""
    name = _name(action, night)
    if night.first:
        night.standing = Night.Standing.SKIPPED
    else:
        night.void = True
    _log_date(action, f"{name} is called off:", night, off=True)


def put_back(action: Action, night: Night) -> None:
    night.standing = Night.Standing.SET
    _settle(action, night, "is on again, for")


def stop_repeating(action: Action, night: Night) -> None:
    for series in Schedule(action.campaign).series:
        if night in series:
            for each in series:
                each.void = True
            action.change(*series)
            soonest = min(series, key=lambda each: each.starts)
            _log_date(action, f"The {night.repeats} nights are called off, from", soonest, off=True)


def extend(action: Action, last: Night) -> None:
    """Have the next entry set the nights that follow the `last` of a series, a year ahead."""
    assert last.first
    first = last.first.astimezone(ZoneInfo(last.zone))
    until = max(first, timezone.now()) + HORIZON
    dates = ((slot, occurrence(first, last.repeats, slot)) for slot in count(last.slot + 1))
    alike = {"zone": last.zone, "minutes": last.minutes, "repeats": last.repeats, "first": first}
    ahead = takewhile(lambda each: each[1] < until, dates)
    action.read(last, "void", "first")
    action.add(*(Night(date=date, slot=slot, **alike) for slot, date in ahead))


def propose(action: Action, times: Iterable[When]) -> None:
    """A poll that is open gains them."""
    taken = {night.date for night in Schedule(action.campaign).proposed}
    fresh = {when.date: when for when in times if when.date not in taken}
    if not fresh:
        raise Refusal("The poll has those times already.")
    if len(taken) + len(fresh) > MOST_PROPOSED:
        raise Refusal(f"A poll can have {MOST_PROPOSED} times at most.")
    action.add(*(Night(standing=Night.Standing.PROPOSED, **w._asdict()) for w in fresh.values()))
    news = f"{words.count(len(fresh), 'time')} proposed for a game night."
    _log(action, news, NightsProposed())


def choose(action: Action, night: Night) -> None:
    """It keeps its answers, which now say who is coming."""
    _insist_free(action, night.starts)
    _close_poll(action, but=night)
    night.standing = Night.Standing.SET
    _settle(action, night, "is set for")


def drop_time(action: Action, night: Night) -> None:
    """The poll's other times keep their answers."""
    night.void = True
    action.change(night)
    _log(action, f"A time is taken out of the poll: {spelled(night.starts)}")


def drop_poll(action: Action) -> None:
    if _close_poll(action):
        _log(action, "The poll for a game night is closed, with no time chosen.")


def answer(action: Action, night: Night, given: str) -> None:
    """Answers are no part of the log, and are changed by giving another."""
    night.answers[action.member.key] = given, int(night.starts.timestamp())
    night.save(update_fields=["answers"])


def _close_poll(action: Action, but: Night | None = None) -> bool:
    others = [night for night in Schedule(action.campaign).proposed if night != but]
    for night in others:
        night.void = True
    action.change(*others)
    return bool(others)


def _insist_free(action: Action, date: datetime, but: Night | None = None) -> None:
    upcoming = [night for night in Schedule(action.campaign).upcoming if night != but]
    if any(night.date == date for night in upcoming):
        raise Refusal("A night is set for that time already.")
    if but is None and len(upcoming) >= MOST_AHEAD:
        raise Refusal(f"There are {MOST_AHEAD} nights ahead already. Call some off first.")


def _settle(action: Action, night: Night, news: str, repeats: str = Repeats.NEVER) -> Night:
    title = f"{_name(action, night)} {news}"
    if repeats != Repeats.NEVER:
        night.repeats, night.first, title = repeats, night.date, f"Game nights are {repeats}, from"
        extend(action, night)
    _log_date(action, title, night)
    return night


def _name(action: Action, night: Night) -> str:
    """Only the next one's number is sure."""
    schedule = Schedule(action.campaign)
    later = any(each != night and each.starts < night.starts for each in schedule.upcoming)
    return "A game night" if later else f"Night {schedule.next_number}"


def _log_date(action: Action, lead: str, night: Night, *, off: bool = False) -> None:
    action.change(night)
    _log(action, f"{lead} {spelled(night.starts)}", NightPlanned(night.starts, off, lead))


def _log(action: Action, title: str, event: Event = NOTED) -> None:
    action.log(EntryKind.NIGHT, Report(title), event)
