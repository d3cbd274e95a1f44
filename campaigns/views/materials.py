"""The buttons that act on what has been chosen in a list. `keys` are separated by spaces."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import member_view, rm_view
from campaigns.command_views import send
from campaigns.materials import MATERIALS, Duplicate, Tidy
from campaigns.responses import done, go, undoable
from campaigns.viewer import Viewer
from rules.words import listed


@member_view
@require_POST
def duplicate(request: HttpRequest, viewer: Viewer, material: str) -> HttpResponse:
    copies = send(request, viewer, Duplicate(material, _keys(request))).value
    if len(copies) == 1 and (url := MATERIALS[material].url(copies[0])):
        return go(request, url)
    return done(request, viewer, f"{listed(f'“{copy}”' for copy in copies)} made.")


@rm_view
@require_POST
def tidy(request: HttpRequest, viewer: Viewer, material: str, to: Any) -> HttpResponse:
    return undoable(request, send(request, viewer, Tidy(material, _keys(request), to)))


def _keys(request: HttpRequest) -> list[str]:
    return " ".join(request.POST.getlist("keys")).split()
