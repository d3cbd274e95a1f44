from collections.abc import Iterator
from datetime import tzinfo
from typing import NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.sessions import SignedInRequest
from campaigns.access import member_view
from campaigns.game import systems
from campaigns.models import Member
from campaigns.viewer import Viewer
from characters.models import Character
from common.ordering import InOrder
from common.time_zones import zone_of
from nights.models import Night
from nights.schedule import Schedule
from notices import reading, waiting
from notices.reading import Unread
from notices.waiting import Wait
from play.table import TableState
from rules.words import count

MOST_LISTED = 5
# A tile takes a dozen queries, so the page comes with only those of the latest to be played.
# Each of the rest is fetched as it comes into view.
MOST_FILLED = 6


class Errand(NamedTuple):
    text: str
    url: str


class Tile(NamedTuple):
    seat: Member
    night: Night | None = None
    unread: Unread = Unread(0, "")
    here: tuple[str, ...] = ()
    errands: tuple[Wait | Errand, ...] = ()
    is_due: bool = False  # The page has yet to fetch the rest.


@never_cache
@require_safe
def home(request: SignedInRequest) -> HttpResponse:
    seats = request.user.memberships.present().select_related("campaign", "bookmark")
    seats = seats.order_by("campaign__archived", InOrder("campaign__name"))
    active = (seat for seat in seats if not seat.campaign.archived)
    due = set(sorted(active, key=lambda seat: -seat.campaign.revision)[MOST_FILLED:])
    zone = zone_of(request)
    tiles = [Tile(seat, is_due=True) if seat in due else _tile(seat, zone) for seat in seats]
    devices = list(request.user.devices.all())
    context = {
        "tiles": tiles,
        "unread": Unread(sum(tile.unread.number for tile in tiles), ""),
        "devices": devices,
        "invites": settings.SEND_NOTICES and not devices,
        "systems": systems().values(),
        "now": timezone.now(),
    }
    return render(request, "notices/home.html", context)


@member_view
@require_safe
def one_tile(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    context = {"tile": _tile(viewer.member, zone_of(request)), "now": timezone.now()}
    return render(request, "notices/tile.html", context)


def _tile(member: Member, zone: tzinfo) -> Tile:
    if member.campaign.archived:
        return Tile(member)
    table, schedule = TableState(member.campaign), Schedule(member.campaign)
    viewer = table.viewer(member)
    waits = waiting.briefly(waiting.waits(viewer, table, schedule, zone))
    return Tile(
        member,
        schedule.running or schedule.next,
        reading.unread(viewer),
        tuple(seat.name for seat in reading.company(member) if seat.here),
        (*waits[:MOST_LISTED], *_errands(member, table)),
    )


def _errands(member: Member, table: TableState) -> Iterator[Errand]:
    """Suggested things to do, for which nobody else is waiting."""
    campaign = member.campaign
    if missed := list(Night.objects.missed_by(member).defer("recap")):
        which = missed[0] if len(missed) == 1 else count(len(missed), "night")
        yield Errand(f"Catch up on {which}", missed[0].get_absolute_url())
    if member.is_rm:
        if len(table.members) == 1:
            yield Errand("Invite your players", reverse("members", args=[campaign.pk]))
        if (webhook := getattr(campaign, "webhook", None)) and webhook.trouble:
            how = "has stopped" if webhook.is_stopped else "has had trouble"
            yield Errand(f"Posting to Discord {how}", reverse("discord", args=[campaign.pk]))
        return
    party = table.players_characters(Character.Status.ACTIVE, Character.Status.DRAFT)
    own = [character for character in party if character.is_played_by(member)]
    for character in own:
        if character.status == Character.Status.DRAFT:
            yield Errand(f"Finish making {character.name}", character.get_absolute_url())
    if not own:
        yield Errand("Make a character", reverse(f"{campaign.game}-create", args=[campaign.pk]))
