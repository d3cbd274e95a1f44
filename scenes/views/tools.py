"""What the map's tools send. Each result comes back as everyone's does, by the live update."""

from collections.abc import Callable

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import done, problem
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play.table import TableState
from rules.refusal import Refusal
from scenes import lifecycle, tools
from scenes import undo as undoing
from scenes.access import scene_for
from scenes.grid import Grid
from scenes.models import Scene
from scenes.tool_forms import FogForm, GridForm, LineForm, LookForm, PointForm
from scenes.visibility import Board


@rm_view
@require_POST
def paint(request: HttpRequest, viewer: Viewer, key: str, revealing: bool) -> HttpResponse:
    scene = scene_for(viewer, key)
    form = FogForm(scene.pyramid, request.POST)
    return _use(
        request,
        viewer,
        scene,
        form,
        lambda action: tools.paint(action, scene, form.stroke, revealing=revealing),
    )


@rm_view
@require_POST
def draw(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene, form = scene_for(viewer, key), LineForm(request.POST)
    return _use(request, viewer, scene, form, lambda a: tools.draw(a, scene, **form.cleaned_data))


@rm_view
@require_POST
def erase(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene, keys = scene_for(viewer, key), request.POST.getlist("line")
    return _use(request, viewer, scene, forms.Form({}), lambda a: tools.erase(a, scene, keys))


@rm_view
@require_POST
def undo(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene, offered = scene_for(viewer, key), request.POST.get("stroke", "")
    board = Board(TableState.of(viewer.campaign), scene)
    return _use(request, viewer, scene, forms.Form({}), lambda a: undoing.undo(a, board, offered))


@rm_view
@require_POST
def grid(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene, form = scene_for(viewer, key), GridForm(request.POST)
    return _use(
        request, viewer, scene, form, lambda a: tools.line_up(a, scene, Grid(**form.cleaned_data))
    )


@member_view
@require_POST
def ping(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene, form = scene_for(viewer, key), PointForm(request.POST)

    def point_out(action: Action) -> None:
        if not scene.is_shown:
            raise Refusal("That scene is not on the table.")
        lifecycle.ping(action, scene, form.point)

    return _use(request, viewer, scene, form, point_out)


@rm_view
@require_POST
def look(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene, form = scene_for(viewer, key), LookForm(request.POST)
    return _use(
        request,
        viewer,
        scene,
        form,
        lambda action: lifecycle.ping(action, scene, form.point, form.cleaned_data["span"]),
    )


def _use(
    request: HttpRequest,
    viewer: Viewer,
    scene: Scene,
    form: forms.BaseForm,
    tool: Callable[[Action], None],
) -> HttpResponse:
    if form.is_valid():
        with acting(request, viewer, form) as action:
            tool(action)
            return done(request, viewer, back=scene.get_absolute_url())
    return problem(request, viewer, form, scene.name)
