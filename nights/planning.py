"""Finding a night: dates, repeats, polls and who is coming."""

from datetime import datetime, timedelta
from itertools import count, takewhile
from typing import Annotated
from zoneinfo import ZoneInfo

from django.utils import timezone
from msgspec import Meta, Struct, structs

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Event, NightPlanned, NightsProposed
from campaigns.models import Campaign
from campaigns.refusals import Invalid, find
from campaigns.writing import NOTED, Action
from common.time_zones import zone_named
from nights.models import USUAL_MINUTES, Answer, Night
from nights.repeating import Repeats, occurrence, spelled
from nights.schedule import Schedule
from rules import words
from rules.refusal import Refusal
from rules.report import Report

HORIZON = timedelta(days=366)  # How far ahead nights that repeat are set.
MOST_AHEAD, MOST_PROPOSED = 250, 20
SET, SKIPPED, PROPOSED = Night.Standing.SET, Night.Standing.SKIPPED, Night.Standing.PROPOSED


class When(Struct):
    date: Annotated[datetime, Meta(tz=True)]
    zone: Annotated[str, Meta(max_length=64)] = "UTC"
    minutes: Annotated[int, Meta(ge=15, le=24 * 60)] = USUAL_MINUTES

    def check(self) -> None:
        if not zone_named(self.zone):
            raise Invalid(f"There is no time zone “{self.zone}”.")
        if self.date < timezone.now():
            raise Refusal("That time has passed.")
        if self.date > timezone.now() + timedelta(days=2 * 365):
            raise Refusal("That is over two years away. Check the year.")


class AddNight(Command, tag="night.add"):
    when: When
    repeats: Repeats = Repeats.NEVER

    def run(self, action: Action) -> None:
        self.when.check()
        _insist_free(action, self.when.date)
        action.add(night := Night(**structs.asdict(self.when)))
        _settle(action, night, "is set for", self.repeats)


class MoveNight(Command, tag="night.move"):
    """A night in a series is moved alone, and keeps the series' time zone."""

    key: Key
    when: When
    repeats: Repeats = Repeats.NEVER

    def run(self, action: Action) -> None:
        night, when = planned(action.campaign, self.key, SET), self.when
        when.check()
        zone, repeats = (night.zone, Repeats.NEVER) if night.first else (when.zone, self.repeats)
        if (night.date, night.minutes, repeats) != (when.date, when.minutes, Repeats.NEVER):
            news = "is set for" if night.date == when.date else "is moved to"
            _insist_free(action, when.date, but=night)
            night.date, night.zone, night.minutes = when.date, zone, when.minutes
            _settle(action, night, news, repeats)


class CallOffNight(Command, tag="night.call_off"):
    """Cancel a night or a poll's time. A night in a series stays listed, as skipped."""

    key: Key

    def run(self, action: Action) -> None:
        night = planned(action.campaign, self.key, SET, PROPOSED)
        if night.standing == PROPOSED:
            _void(action, [night])
            return _log(action, f"A time is taken out of the poll: {spelled(night.starts)}")
        name = _name(action, night)
        if night.first:
            night.standing = SKIPPED
        else:
            night.void = True
        return _log_date(action, f"{name} is called off:", night, off=True)


class PutNightBack(Command, tag="night.put_back"):
    key: Key

    def run(self, action: Action) -> None:
        night = planned(action.campaign, self.key, SKIPPED)
        night.standing = SET
        _settle(action, night, "is on again, for")


class StopRepeating(Command, tag="night.stop_repeating"):
    key: Key

    def run(self, action: Action) -> None:
        night = planned(action.campaign, self.key, SET, SKIPPED)
        for series in Schedule(action.campaign).series:
            if night in series:
                _void(action, series)
                lead = f"The {night.repeats} nights are called off, from"
                _log_date(action, lead, min(series, key=lambda each: each.starts), off=True)


class ProposeTimes(Command, tag="poll.propose"):
    """Start a poll, or add times to the open one."""

    times: list[When]

    def run(self, action: Action) -> None:
        taken = {night.date for night in Schedule(action.campaign).proposed}
        fresh = {when.date: when for when in self.times if when.date not in taken}.values()
        if not fresh:
            raise Refusal("The poll has those times already.")
        if len(taken) + len(fresh) > MOST_PROPOSED:
            raise Refusal(f"A poll can have {MOST_PROPOSED} times at most.")
        for when in fresh:
            when.check()
        action.add(*(Night(standing=PROPOSED, **structs.asdict(when)) for when in fresh))
        news = f"{words.count(len(fresh), 'time')} proposed for a game night."
        _log(action, news, NightsProposed())


class ChooseTime(Command, tag="poll.choose"):
    """Make a poll's time the night. Its answers then say who is coming."""

    key: Key

    def run(self, action: Action) -> None:
        night = planned(action.campaign, self.key, PROPOSED)
        _insist_free(action, night.starts)
        _void(action, [each for each in Schedule(action.campaign).proposed if each != night])
        night.standing = SET
        _settle(action, night, "is set for")


class ClosePoll(Command, tag="poll.close"):
    def run(self, action: Action) -> None:
        if proposed := Schedule(action.campaign).proposed:
            _void(action, proposed)
            _log(action, "The poll for a game night is closed, with no time chosen.")


class AnswerNight(Command, tag="night.answer"):
    """Answers are not logged, and are changed by giving another."""

    key: Key
    answer: Answer
    to: int  # The start that its sender saw, as a Unix time.

    for_players = True

    def run(self, action: Action) -> Night:
        night = planned(action.campaign, self.key, SET, PROPOSED)
        if self.to != int(night.starts.timestamp()):
            raise Refusal("That night has been moved. Reload the page, and answer again.")
        night.answers[action.member.key] = self.answer, self.to
        night.save(update_fields=["answers"])
        return night


def planned(campaign: Campaign, key: str, *standings: str) -> Night:
    night = find(campaign.nights.all(), key=key)
    if night.void or night.began or not night.date or night.standing not in standings:
        raise Refusal("That night has changed since this page was loaded. Reload it.", "stale")
    return night


def extend(action: Action, last: Night) -> None:
    """Add the nights after the `last` of a series, up to a year ahead. The caller logs it."""
    assert last.first
    first = last.first.astimezone(ZoneInfo(last.zone))
    until = max(first, timezone.now()) + HORIZON
    dates = ((slot, occurrence(first, last.repeats, slot)) for slot in count(last.slot + 1))
    alike = {"zone": last.zone, "minutes": last.minutes, "repeats": last.repeats, "first": first}
    ahead = takewhile(lambda each: each[1] < until, dates)
    action.read(last, "void", "first")
    action.add(*(Night(date=date, slot=slot, **alike) for slot, date in ahead))


def _void(action: Action, nights: list[Night]) -> None:
    for night in nights:
        night.void = True
    action.change(*nights)


def _insist_free(action: Action, date: datetime, but: Night | None = None) -> None:
    upcoming = [night for night in Schedule(action.campaign).upcoming if night != but]
    if any(night.date == date for night in upcoming):
        raise Refusal("A night is set for that time already.")
    if but is None and len(upcoming) >= MOST_AHEAD:
        raise Refusal(f"There are {MOST_AHEAD} nights ahead already. Call some off first.")


def _settle(action: Action, night: Night, news: str, repeats: str = Repeats.NEVER) -> None:
    title = f"{_name(action, night)} {news}"
    if repeats != Repeats.NEVER:
        night.repeats, night.first, title = repeats, night.date, f"Game nights are {repeats}, from"
        extend(action, night)
    _log_date(action, title, night)


def _name(action: Action, night: Night) -> str:
    """Only the next night is named by its number, since later numbers can still change."""
    schedule = Schedule(action.campaign)
    later = any(each != night and each.starts < night.starts for each in schedule.upcoming)
    return "A game night" if later else f"Night {schedule.next_number}"


def _log_date(action: Action, lead: str, night: Night, *, off: bool = False) -> None:
    action.change(night)
    _log(action, f"{lead} {spelled(night.starts)}", NightPlanned(night.starts, off, lead))


def _log(action: Action, title: str, event: Event = NOTED) -> None:
    action.log(EntryKind.NIGHT, Report(title), event)
