"""Writing in the journal."""

from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import heavy_view, member_view
from campaigns.command_views import send, submit
from campaigns.models import Audience, Member
from campaigns.viewer import Viewer
from common.forms import posted
from journal import page_templates, pages
from journal.access import editable, owned
from journal.forms import MarkdownField, PageForm, PreviewForm, SearchForm
from journal.interactive_rendering import Proofread
from journal.links import Links, offers
from journal.models import Link, Page
from rules.names import in_order

MOST_FOLDERS = 200


def _parse_ahead(request: HttpRequest, viewer: Viewer, key: str = "") -> dict[str, Any]:
    """Parse each text before the lock is taken, so that the form finds its digest cached."""
    for part in Link.Part.values:
        with suppress(ValidationError):
            MarkdownField(part).clean(request.POST.get(part))
    return {}


@heavy_view(_parse_ahead)
@member_view
def edit(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    page = editable(viewer, key) if key else _blank(request, viewer)
    form = PageForm(viewer, page, posted(request))
    if form.is_valid() and (saved := submit(request, viewer, form, form.command())):
        return responses.go(request, saved.value.get_absolute_url())
    folders = Page.objects.visible_to(viewer).exclude(folder="").order_by("folder").distinct()
    return responses.page(
        request,
        viewer,
        "journal/edit.html#form" if "HX-Request" in request.headers else "journal/edit.html",
        form=form,
        page=page,
        folders=sorted(folders.values_list("folder", flat=True)[:MOST_FOLDERS], key=in_order),
        outlines=() if key else page_templates.offered(viewer),
    )


def _blank(request: HttpRequest, viewer: Viewer) -> Page:
    audience = Audience.SECRET if viewer.is_rm else Audience.PUBLIC
    page = Page(author=viewer.member, audience=audience, shared=not viewer.is_rm)
    if request.method != "POST":
        asked = SearchForm(request.GET)
        page.title, page.folder = asked.value("title"), asked.value("folder")
        page.day = asked.cleaned_data.get("day")
        page_templates.fill(viewer, page, asked.value("template"))
    return page


@never_cache
def preview(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """It changes nothing, so unlike other POSTs it does not take the campaign's lock."""
    members = Member.objects.present().select_related("campaign")
    viewer = Viewer(get_object_or_404(members, campaign=campaign_id, user=request.user))
    if request.method != "POST":
        return HttpResponseNotAllowed(["POST"])
    form = PreviewForm(request.POST)
    if not form.is_valid():
        return responses.problem(request, viewer, form, "Preview")
    links = Links(viewer, folder=form.cleaned_data["folder"])
    return HttpResponse(Proofread(form.cleaned_data["text"], links).html())


@member_view
@require_safe
def offer(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The suggestions for a name after `[[`."""
    asked = SearchForm(request.GET)
    found = offers.matching(viewer, asked.value("q"), asked.value("folder"))
    return render(request, "journal/edit.html#offers", {"offers": found})


@member_view
def delete(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = owned(viewer, key)
    if request.method == "POST":
        send(request, viewer, pages.DeletePage(key))
        journal = reverse("journal", args=[viewer.campaign.pk], query={"deleted": page.key})
        return responses.go(request, journal)
    lead = f"It goes for everyone. You can bring it back for {pages.KEPT_IN_BIN.days} days."
    return responses.dialog(
        request, viewer, None, f"Delete “{page.title}”?", "Delete", lead=lead, danger=True
    )


@member_view
@require_POST
def undelete(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    send(request, viewer, command := pages.UndeletePage(key, "all" in request.POST))
    route, keys = ("journal", []) if command.all else ("page", [key])
    return responses.go(request, reverse(route, args=[viewer.campaign.pk, *keys]))
