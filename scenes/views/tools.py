"""Views for the map's script. Each result reaches the screen by the live update."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns.access import View, member_view
from campaigns.command_views import posted_command, send
from campaigns.commands import Command, insist_may_send
from campaigns.refusals import Forbidden, Invalid, NotFound, find, insist_valid
from campaigns.responses import UNPROCESSABLE, done
from campaigns.viewer import Viewer
from rules.refusal import Refusal
from scenes.forms import GridForm
from scenes.lines import MOST_POINTS
from scenes.models import Stroke

Fields = dict[str, Any]


def tool(kind: type[Command], read: Callable[[QueryDict], Fields] = lambda data: {}) -> View:
    """Like `button`, but a refusal is one line of text. `read` gives fields that need parsing."""

    @member_view
    @require_POST
    def view(request: HttpRequest, viewer: Viewer, key: str, **given: Any) -> HttpResponse:
        insist_may_send(viewer, kind)
        if "stroke" in given:  # An address that names nothing is not found.
            find(Stroke.objects.filter(scene__campaign=viewer.campaign), key=given["stroke"])
        try:
            given |= read(request.POST)
            send(request, viewer, posted_command(kind, request.POST, scene=key, **given))
        except (NotFound, Forbidden):
            raise
        except Refusal as refusal:
            return HttpResponse(str(refusal), "text/plain; charset=utf-8", UNPROCESSABLE)
        return done(request, viewer, back=reverse("scene", args=[viewer.campaign.pk, key]))

    return view


def read_points(data: QueryDict) -> Fields:
    """As in SVG: `10,20 30,40`."""
    pairs = [pair.split(",") for pair in data.get("points", "").split(None, MOST_POINTS)]
    if len(pairs) > MOST_POINTS:
        raise Invalid(f"A stroke has {MOST_POINTS} points at most.")
    if any(len(pair) != 2 for pair in pairs):
        raise Invalid("Give each point as x,y.")
    return {"points": pairs}


def read_grid(data: QueryDict) -> Fields:
    """The RM types these values, so a form gives readable errors."""
    insist_valid(form := GridForm(data))
    return {"grid": form.cleaned_data}
