from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from accounts.links import absolute
from accounts.sessions import SignedInRequest
from campaigns.access import member_view
from campaigns.models import Campaign
from campaigns.responses import go, page
from campaigns.viewer import Viewer
from nights import calendars
from nights.models import Feed


@member_view
@require_safe
def download(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    response, name = _calendar(request, viewer.campaign), slugify(viewer.campaign.name) or "nights"
    response["Content-Disposition"] = str(content_disposition_header(True, f"{name}.ics"))
    return response


@member_view
def subscribe(request: SignedInRequest, viewer: Viewer) -> HttpResponse:
    """A POST deletes the member's feed URL and, unless it has `revoke`, makes a new one."""
    own = viewer.campaign.feeds.filter(user=request.user)
    if request.method == "POST":
        own.delete()
        if "revoke" not in request.POST:
            viewer.campaign.feeds.create(user=request.user)
        return go(request, reverse("calendar", args=[viewer.campaign.pk]))
    link = absolute(request, held.get_absolute_url()) if (held := own.first()) else None
    webcal = link and f"webcal://{link.partition('://')[2]}"
    return page(request, viewer, "nights/calendar.html", link=link, webcal=webcal)


@login_not_required
@never_cache
@require_safe
def feed(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Feed.objects.select_related("campaign"), token=token)
    get_object_or_404(found.campaign.members.present(), user=found.user_id)
    return _calendar(request, found.campaign)


def _calendar(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    content = calendars.of(campaign, absolute(request, campaign.get_absolute_url()))
    return HttpResponse(content, "text/calendar; charset=utf-8")
