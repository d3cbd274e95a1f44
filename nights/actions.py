"""Playing a game night, from its beginning to its recap."""

from collections.abc import Iterable, Mapping

from django.utils import timezone

from campaigns.log.events import EntryKind, Event, NightEnded
from campaigns.models import Entry
from campaigns.writing import NOTED, Action
from journal.links import Links
from nights import planning
from nights.models import Night
from nights.schedule import LEEWAY, Schedule
from rules.refusal import Refusal
from rules.report import Report


def begin(action: Action) -> Night:
    schedule = Schedule(action.campaign)
    if schedule.running:
        raise Refusal(f"Night {schedule.running.number} has begun already.")
    if schedule.last:
        action.read(schedule.last, "ended")
    night = schedule.next
    if night is None or night.starts > schedule.now + LEEWAY:
        # This is an extra night, so the planned one keeps its date and comes after it.
        action.add(night := Night())
    for series in schedule.series:
        planning.extend(action, series[-1])
    night.number, night.began = schedule.next_number, schedule.now
    night.first_entry = action.campaign.length + 1
    _log(action, night, "begins.")
    return night


def end(action: Action, night: Night, title: str, recap: str, present: Iterable[str]) -> None:
    """`present` holds members' keys. The rest will be shown what they missed."""
    if night.ended:
        raise Refusal(f"Night {night.number} has ended already. Its own page has its recap.")
    night.title, night.recap = title, recap
    night.caught_up = sorted({action.member.key, *present})
    night.save(update_fields=["title", "recap", "caught_up"])
    Links(action.viewer, night.key).keep(recap)
    night.ended, night.last_entry = timezone.now(), action.campaign.length + 1
    action.read(night, "began")
    _log(action, night, "ends.", NightEnded(night.key))


def rewrite(action: Action, night: Night, changes: Mapping[str, str]) -> None:
    """Its title or its recap."""
    Night.objects.filter(pk=night.pk).update(**changes)
    if "recap" in changes:
        Links(action.viewer, night.key).keep(changes["recap"])


def who_acted(night: Night) -> list[str]:
    entries = night.campaign.entries.filter(night.span)
    return list(entries.values_list("author__key", flat=True).distinct())


def _log(action: Action, night: Night, news: str, event: Event = NOTED) -> Entry:
    action.change(night)
    return action.log(EntryKind.NIGHT, Report(f"Night {night.number} {news}"), event)
