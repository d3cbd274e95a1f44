"""What each member has read, and who is at the table."""

from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from campaigns.log import paging
from campaigns.log.events import AMENDMENTS, EntryKind
from campaigns.models import Audience, Campaign, Entry, Member
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer
from notices.models import Bookmark

# A page reports every 30 seconds, so one report can be lost.
LAPSE = timedelta(seconds=70)
MOST_COUNTED = 100
MOST_SCREENS = 20


class Unread(NamedTuple):
    number: int  # It stops at MOST_COUNTED.
    first: str  # An entry's key.

    def __str__(self) -> str:
        return str(self.number) if self.number < MOST_COUNTED else f"{MOST_COUNTED - 1}+"


class Seat(NamedTuple):
    name: str
    here: bool
    seen: datetime | None


def bookmark_of(member: Member) -> Bookmark:
    """Until they first open the table, they have read as far as the last thing that they did."""
    if not hasattr(member, "bookmark"):
        seen = member.entries.exclude(audience=Audience.SECRET)
        own = seen.order_by("-number").values_list("number", flat=True)
        member.bookmark = Bookmark(member=member, number=own.first() or 0)
    return member.bookmark


def unread_entries(viewer: Viewer) -> EntryQuerySet:
    later = Entry.objects.visible_to(viewer).filter(number__gt=bookmark_of(viewer.member).number)
    return later.exclude(author=viewer.member).standing()


def unread(viewer: Viewer) -> Unread:
    entries = unread_entries(viewer).exclude(kind__in=[*AMENDMENTS, EntryKind.UNDO])
    keys = list(entries.order_by("number").values_list("key", flat=True)[:MOST_COUNTED])
    return Unread(len(keys), keys[0] if keys else "")


def report(viewer: Viewer, screen: str, read: str, *, looking: bool) -> None:
    """Record that a screen has shown the entry `read`."""
    number, now = _read_up_to(viewer, read), timezone.now()
    with transaction.atomic():
        bookmark, _ = Bookmark.objects.select_for_update().get_or_create(
            member=viewer.member, defaults={"number": bookmark_of(viewer.member).number}
        )
        others = [(s, until) for s, until in bookmark.screens.items() if s != screen]
        screens = dict(sorted(others, key=lambda each: each[1])[-MOST_SCREENS:])
        if looking:
            screens[screen] = (now + LAPSE).timestamp()
        bookmark.number, bookmark.seen = max(bookmark.number, number), now
        bookmark.screens = {s: until for s, until in screens.items() if until > now.timestamp()}
        bookmark.looking_until = datetime.fromtimestamp(max(screens.values(), default=0), UTC)
        bookmark.save()


def has_seen_all(member: Member) -> bool:
    """Call this after loading the table, so that a change made meanwhile counts as unseen."""
    return not Campaign.objects.filter(
        pk=member.campaign_id, length__gt=bookmark_of(member).number
    ).exists()


def company(member: Member) -> list[Seat]:
    """The others, with those who are here first."""
    others = member.campaign.members.present().exclude(pk=member.pk).exclude(user=None)
    rows = others.values_list("name", "bookmark__seen")
    seats = [Seat(name, _is_here(seen), seen) for name, seen in rows]
    return sorted(seats, key=lambda seat: not seat.here)


def _read_up_to(viewer: Viewer, key: str) -> int:
    """Having read the last entry that they may see counts as having read any secret ones after."""
    number = paging.number_of(viewer, key) or 0
    if 0 < number < viewer.campaign.length and key == paging.latest_key(viewer):
        return viewer.campaign.length
    return number


def _is_here(seen: datetime | None) -> bool:
    return bool(seen and seen > timezone.now() - LAPSE)
