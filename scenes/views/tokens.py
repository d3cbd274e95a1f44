from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from campaigns.access import acting, insist_unarchived, member_view, rm_view
from campaigns.responses import dialog, done, problem
from campaigns.viewer import Viewer
from common.forms import posted, removing
from play.access import lineup_of
from play.table import TableState
from scenes import placement, tools
from scenes.access import scene_for
from scenes.forms import PinForm, TokenForm, TokensForm
from scenes.models import Token
from scenes.tool_forms import PointForm
from scenes.visibility import UNUSED, Board


@member_view
@require_POST
def move(request: HttpRequest, viewer: Viewer, key: str, token: str) -> HttpResponse:
    board, moved = _find(viewer, key, token)
    if not board.may_move(viewer, moved):
        raise Http404
    insist_unarchived(viewer)
    if not (form := PointForm(request.POST)).is_valid():
        return problem(request, viewer, form, "Move a token")
    tools.move(viewer.member, board, moved, form.point)
    return done(request, viewer, back=board.scene.get_absolute_url())


@rm_view
def add(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene = scene_for(viewer, key)
    form = TokensForm(viewer, scene, data=posted(request), initial=request.GET.dict())
    if form.is_valid():
        with acting(request, viewer, form) as action:
            data, spot = form.cleaned_data, form.spot(scene)
            hidden, fight = data["hidden"], data.get("fight")
            lineup = lineup_of(viewer, fight) if fight else None
            with tools.adding(action, scene, spot, lineup, hidden=hidden):
                placement.add_characters(action, scene, form.chosen, spot, hidden=hidden)
                if data["label"]:
                    placement.add_marker(action, scene, data["label"], spot, hidden=hidden)
            return done(request, viewer, back=scene.get_absolute_url())
    return dialog(request, viewer, form, "Add tokens", "Add")


@rm_view
def pin(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene = scene_for(viewer, key)
    form = PinForm(viewer, data=posted(request), initial=request.GET.dict())
    if form.is_valid():
        with acting(request, viewer, form) as action:
            data, spot = form.cleaned_data, form.spot(scene)
            with tools.adding(action, scene, spot):
                placement.add_pin(action, scene, data["leads_to"], spot, hidden=data["hidden"])
            return done(request, viewer, back=scene.get_absolute_url())
    return dialog(request, viewer, form, "Add a pin", "Add")


@rm_view
def edit(request: HttpRequest, viewer: Viewer, key: str, token: str) -> HttpResponse:
    board, found = _find(viewer, key, token)
    form, back = TokenForm(viewer, board, found, posted(request)), board.scene.get_absolute_url()
    if removing(request):
        with acting(request, viewer) as action:
            tools.remove(action, found)
        return done(request, viewer, "Removed. The map's Undo brings it back.", back)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            if "borrower" in (changes := form.changes):
                changes["borrower"] = form.players.get(changes["borrower"])
            tools.edit(action, found, **changes)
            return done(request, viewer, back=back)
    title = found.name or "A pin"
    return dialog(request, viewer, form, title, "Save", removable=True, grid=True)


def _find(viewer: Viewer, key: str, token: str) -> tuple[Board, Token]:
    """In one query, since a move is the commonest thing that anyone sends."""
    rows = Token.objects.filter(scene__campaign=viewer.campaign, scene__deleted=False)
    rows = rows.select_related("scene", "character").defer("scene__drawing", *UNUSED)
    found = get_object_or_404(rows, scene__key=key, key=token)
    found.scene.campaign = viewer.campaign
    board = Board(TableState.of(viewer.campaign), found.scene)
    if not board.holds(found):
        raise Http404
    return board, found
