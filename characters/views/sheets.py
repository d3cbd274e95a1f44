from itertools import groupby

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from campaigns.access import member_view
from campaigns.game import GAMES
from campaigns.log.paging import latest_key, page_of
from campaigns.models import Entry
from campaigns.responses import page
from campaigns.viewer import Viewer
from characters import xp_chart
from characters.access import held
from characters.loading import with_sheets
from characters.models import Character
from common.list_filters import BY_NAME_OR_NEWEST, filter_and_sort
from rules.system import Track

XP_PAGE = 100
GROUPS = PARTY, COMPANIONS, NPCS, RETIRED = "The party", "Companions", "NPCs", "Retired"


@member_view
@require_safe
def roster(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    known = viewer.campaign.characters.known_to(viewer).exclude(kind=Character.Kind.CREATURE)
    listing = filter_and_sort(
        request,
        with_sheets(viewer.campaign, known.select_related("player", "borrower").order_by("pk")),
        lambda each: f"{each.name} {each.player or ''} {each.condition.word}",
        BY_NAME_OR_NEWEST,
        group=lambda each: GROUPS.index(_group_of(each)),
    )
    groups = {
        title: [(character, character.is_held_by(viewer)) for character in rows]
        for title, rows in groupby(listing.rows, _group_of)
    }
    return page(request, viewer, "characters/roster.html", groups=groups, listing=listing)


def _group_of(character: Character) -> str:
    if character.status == Character.Status.RETIRED:
        return RETIRED
    if character.is_companion:
        return COMPANIONS
    return PARTY if character.is_with_party else NPCS


@member_view
@require_safe
def sheet(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    if character.status == Character.Status.DRAFT:
        return redirect(f"{viewer.campaign.game}-draft", viewer.campaign.pk, key)
    panel, cursor = GAMES[viewer.campaign.game].panel(viewer, character), latest_key(viewer)
    return page(
        request, viewer, "characters/sheet.html", character=character, panel=panel, cursor=cursor
    )


@member_view
@require_safe
def history(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    entries = Entry.objects.visible_to(viewer).filter(character.in_the_log(viewer))
    found = page_of(viewer, entries, before=request.GET.get("before", ""))
    return page(request, viewer, "characters/history.html", character=character, history=found)


@member_view
@require_safe
def xp_log(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    tracks = viewer.campaign.system.tracks(character.sheet)
    rows = character.xp_log.all()
    track = asked if (asked := request.GET.get("track", "")) in tracks else ""
    if track:
        rows = rows.filter(track=track)
    since = 0 if viewer.is_rm else character.joined
    moments = xp_chart.moments(rows, since)
    if since:
        rows = rows.filter(entry__number__gt=since)
    if not track:
        moments = [each._replace(level=each.level - moments[0].level) for each in moments]
    rows = rows.select_related("entry").defer("entry__facts", "entry__changes")
    rows_page = Paginator(rows.order_by("-id"), XP_PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        viewer,
        "characters/xp_log.html",
        character=character,
        page=rows_page,
        # A reason is its entry's title, which can name an NPC that the player has not met.
        rows=[(row, row.entry.visible_to(viewer)) for row in rows_page],
        tracks=tracks,
        track=track,
        moments=moments,
        curves=_curves(moments, tracks.get(track)),
    )


def _curves(moments: list[xp_chart.Moment], track: Track | None) -> list[xp_chart.Curve]:
    if len(moments) < 2:
        return []
    curves = [xp_chart.curve(f"{track.name} XP" if track else "XP held", [m.xp for m in moments])]
    if any(moment.level for moment in moments):
        title = f"{track.name} level" if track else "Levels gained"
        curves.append(xp_chart.curve(title, [moment.level for moment in moments]))
    return curves
