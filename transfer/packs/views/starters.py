"""The button that clears away the starter things that nobody uses."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import heavy_view, rm_view
from campaigns.command_views import send
from campaigns.materials import MOST_CHOSEN, Tidy
from campaigns.responses import undoable
from campaigns.viewer import Viewer
from common.heavy import jobs, queues
from rules.refusal import Refusal
from transfer.packs import starters


def _find(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    viewer.insist_rm()
    if request.method != "POST":
        return {"found": []}
    try:
        return {"found": jobs.run_with_django(queues.FILES, starters.unused, viewer.member.pk)}
    except Refusal as refusal:
        return {"found": refusal}


@heavy_view(_find)
@rm_view
@require_POST
def remove(request: HttpRequest, viewer: Viewer, found: list[str] | Refusal) -> HttpResponse:
    if isinstance(found, Refusal):
        raise found
    if not found:
        raise Refusal("Every starter thing that is left is in use, or is needed by the rules.")
    return undoable(request, send(request, viewer, Tidy("item", found[:MOST_CHOSEN], "deleted")))
