"""The table page's heartbeat: what it has shown, who else is here, and what is unread."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache

from campaigns.models import Member
from campaigns.viewer import Viewer
from common.forms import form_page
from common.time_zones import zone_of
from nights.schedule import Schedule
from notices import reading, waiting

MOST_LISTED = 3


@never_cache
@form_page
def looking(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """A POST says what the page has shown. Not a `member_view`, which would take the lock."""
    seats = Member.objects.present().select_related("campaign", "bookmark")
    viewer = Viewer(get_object_or_404(seats, campaign=campaign_id, user=request.user.pk))
    # Count what is unread before this request marks it as read.
    answer = _news(request, viewer) if "news" in request.GET else {}
    if request.method == "POST":
        screen, read = ascii(request.POST.get("screen", "")[:20]), request.POST.get("read", "")
        reading.report(viewer, screen, read, looking="looking" in request.POST)
    seated = reading.company(viewer.member)
    context = {"seats": seated, "here": [seat.name for seat in seated if seat.here]}
    answer["company"] = render_to_string("notices/table.html#company", context)
    return JsonResponse(answer)


def _news(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    unread, waits = reading.unread(viewer), []
    if not viewer.campaign.archived:
        waits = waiting.beside_play(viewer, Schedule(viewer.campaign), zone_of(request))
    context = {"unread": unread, "waits": waiting.briefly(waits)[:MOST_LISTED]}
    html = render_to_string("notices/table.html#waiting", context)
    return {"unread": unread.number, "first": unread.first, "waiting": html}
