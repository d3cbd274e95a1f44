from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from campaigns.access import member_view, through_eyes_of
from campaigns.log.paging import page_of
from campaigns.models import Entry
from campaigns.responses import page
from campaigns.viewer import Viewer
from play.chat.talk import STRANDS
from play.live import screens
from play.live.panels import panels_for
from play.table import TableState


@member_view
@require_safe
def table(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    eyes = request.GET.get("as", "")
    now = TableState(viewer.campaign)
    viewer = now.viewer(through_eyes_of(viewer, eyes).member)
    # Read the log before the panels, so that a concurrent change comes after the cursor.
    log = page_of(viewer, Entry.objects.visible_to(viewer).of_play())
    panels = {panel.id: panel for panel in panels_for(viewer, now)}
    return page(request, viewer, "play/table.html", log=log, panels=panels, eyes=eyes)


@member_view
@require_safe
def older(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    viewer = through_eyes_of(viewer, request.GET.get("as", ""))
    strand = STRANDS.get(request.GET.get("show", ""), Q())
    log = page_of(
        viewer,
        Entry.objects.visible_to(viewer).of_play().filter(strand),
        request.GET.get("before", ""),
    )
    return JsonResponse({"cards": [c.html for c in reversed(log.cards)], "before": log.before})


@member_view
@require_safe
def updates(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The polling fallback for a page whose WebSocket, at this same URL, cannot connect."""
    assert viewer.member.user_id is not None
    screen = screens.Screen.asked_for(viewer.member.user_id, request.GET.dict())
    [update] = screens.updates(viewer.campaign.pk, [screen])
    if update is None:
        raise Http404
    return HttpResponse(screens.encode(update), "application/json")
