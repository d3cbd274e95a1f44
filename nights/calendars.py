"""A campaign's nights as iCalendar."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from django.db.models import Q
from icalendar import Calendar, Event

from campaigns.log.events import EntryKind
from campaigns.models import Campaign
from nights.models import Night

ASK_EVERY = timedelta(hours=6)
# A zone's rules are given from a year before the first night, so that one covers that night.
MARGIN = timedelta(days=366)
WHAT_A_CALENDAR_SHOWS = ("void", "standing", "date", "minutes")


def of(campaign: Campaign, url: str) -> bytes:
    """Each night is an event of its own, since some readers mishandle a rule's exceptions."""
    dated = campaign.nights.filter(void=False, standing=Night.Standing.SET).exclude(date=None)
    nights, changes = list(dated.defer("recap").order_by("date")), _changes(campaign)
    calendar = Calendar()
    calendar.add("prodid", "-//Talishar//Game nights//EN")
    calendar.add("version", "2.0")
    calendar.add("name", campaign.name)
    calendar.add("x-wr-calname", campaign.name)
    calendar.add("refresh-interval", ASK_EVERY, {"value": "DURATION"})
    for night in nights:
        times = changes[night.key] or [campaign.created]
        ends = night.starts.astimezone(UTC) + timedelta(minutes=night.minutes)
        event = Event()
        event.add("uid", f"{night.key}.{campaign.pk}@talishar")
        event.add("sequence", len(times) - 1)
        event.add("dtstamp", times[-1])
        event.add("last-modified", times[-1])
        event.add("summary", f"{campaign.name}: {night.title or 'game night'}")
        event.add("dtstart", night.starts)
        event.add("dtend", ends.astimezone(night.starts.tzinfo))
        event.add("url", url)
        event.add("description", url)
        calendar.add_component(event)
    if nights:
        since, until = nights[0].starts - MARGIN, nights[-1].starts + MARGIN
        calendar.add_missing_timezones(first_date=since.date(), last_date=until.date())
    return bytes(calendar.to_ical())


def _changes(campaign: Campaign) -> dict[str, list[datetime]]:
    """When each night changed. The log only grows, so an undo raises the sequence too."""
    changed: dict[str, list[datetime]] = defaultdict(list)
    entries = campaign.entries.filter(
        Q(kind=EntryKind.NIGHT) | Q(kind=EntryKind.UNDO, about__kind=EntryKind.NIGHT)
    )
    for at, affects in entries.order_by("number").values_list("at", "affects"):
        marks = (mark.partition(":") for mark in affects)
        for key in {key for key, _, aspect in marks if aspect in WHAT_A_CALENDAR_SHOWS}:
            changed[key].append(at)
    return changed
