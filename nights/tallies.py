"""Nights as the page lists them: each member's answer, and the time in the viewer's zone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time, tzinfo
from zoneinfo import ZoneInfo

from campaigns.models import Member
from nights.models import Answer, Night
from nights.repeating import described, occurrence, place_of


@dataclass
class Tally:
    night: Night
    own: str
    names: dict[str, list[str]]  # By answer. Those who have given none are under "silent".
    best: bool = False

    @property
    def worth(self) -> tuple[int, int]:
        """The most who can come, and then the most who would like to."""
        keen = len(self.names[Answer.YES])
        return keen + len(self.names[Answer.MAYBE]), keen


@dataclass
class Series:
    night: Night  # Any night of the series.
    rule: str
    hour: time  # In the series' time zone.
    place: str
    usual: time  # In the viewer's time zone.
    unusual: dict[str, datetime]  # By key, the nights that daylight saving shifts for the viewer.


def tally(night: Night, members: Sequence[Member], viewer: Member) -> Tally:
    names: dict[str, list[str]] = {answer: [] for answer in ("silent", *Answer.values)}
    for member in members:
        answer = night.answer_of(member)
        # The RM chose the times, so they are not listed as yet to answer.
        if answer or not member.is_rm:
            names[answer or "silent"].append(member.name)
    return Tally(night, night.answer_of(viewer), names)


def poll(nights: Sequence[Night], members: Sequence[Member], viewer: Member) -> list[Tally]:
    tallies = [tally(night, members, viewer) for night in nights]
    most = max((each.worth for each in tallies), default=(0, 0))
    for each in tallies:
        each.best = each.worth == most > (0, 0)
    return tallies


def series(nights: Sequence[Night], zone: tzinfo) -> Series:
    night = nights[0]
    assert night.first
    first = night.first.astimezone(ZoneInfo(night.zone))
    slots = {each: occurrence(first, night.repeats, each.slot) for each in nights}
    [(usual, _)] = Counter(date.astimezone(zone).time() for date in slots.values()).most_common(1)
    unusual = {
        each.key: date.astimezone(zone)
        for each, date in slots.items()
        if each.starts.timestamp() == date.timestamp() and date.astimezone(zone).time() != usual
    }
    place = place_of(night.zone)
    return Series(night, described(first, night.repeats), first.time(), place, usual, unusual)
