"""Comparing and restoring a page's revisions."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import member_view
from campaigns.command_views import send
from campaigns.viewer import Viewer
from journal import revisions
from journal.access import visible
from journal.editing import RestoreRevision

PER_PAGE = 25


@member_view
@require_safe
def compare(request: HttpRequest, viewer: Viewer, key: str, which: str = "") -> HttpResponse:
    """One revision against the one before it. The latest, unless `which` names another."""
    page = visible(viewer, key)
    every = revisions.visible(viewer, page)
    shown = get_object_or_404(every, key=which) if which else every.first()
    if shown is None:
        # Only the newest revisions are kept, and they may all be hidden from this reader.
        shown = revisions.snapshot(page, page.author, viewer.campaign.links.filter(source=key))
        shown.at = page.edited
    before = every.filter(pk__lt=shown.pk or 0).first()
    texts = {
        part: [revisions.text_of(viewer, each, part) for each in (before, shown)]
        for part in revisions.parts_for(viewer)
    }
    listed = Paginator(every.defer("body", "secret", "links"), PER_PAGE)
    return responses.page(
        request,
        viewer,
        "journal/revisions.html",
        page=page,
        shown=shown,
        before=before,
        changes={part: list(revisions.compared(*pair)) for part, pair in texts.items()},
        listed=listed.get_page(request.GET.get("page")),
        is_editor=page.is_editable_by(viewer),
        is_latest=not every.filter(pk__gt=shown.pk or 0).exists(),
        widens=viewer.is_rm and page.audience != "secret" and not (shown.public or shown.readers),
    )


@member_view
@require_POST
def restore(request: HttpRequest, viewer: Viewer, key: str, which: str) -> HttpResponse:
    page = send(request, viewer, RestoreRevision(key, which)).value
    return responses.go(request, page.get_absolute_url())
