"""Views that list, create, show, edit and delete scenes."""

from contextlib import ExitStack

from django import forms
from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import member_view, rm_view, takes_files
from campaigns.command_views import send, submit
from campaigns.log.paging import latest_key
from campaigns.models import Member
from campaigns.refusals import find
from campaigns.responses import dialog, done, go, page
from campaigns.viewer import Viewer
from common.forms import Form, posted
from common.list_filters import BY_NAME_OR_NEWEST, filter_and_sort
from common.record_forms import RecordForm
from play.access import lineup_of
from play.table import TableState
from rules.refusal import Refusal
from scenes import lifecycle, panels, tiles
from scenes.access import scene_for
from scenes.forms import NewSceneForm
from scenes.models import Scene
from scenes.resetting import ResetScene
from scenes.tokens import SetFightScene

MOST_OFFERED = 40


@member_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    scenes = Scene.objects.visible_to(viewer).without_drawing()
    deleted = viewer.campaign.scenes.filter(deleted=True).without_drawing() if viewer.is_rm else ()
    listing = filter_and_sort(request, scenes, lambda scene: scene.name, BY_NAME_OR_NEWEST)
    return page(request, viewer, "scenes/index.html", listing=listing, deleted=deleted)


@rm_view
@require_safe
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Of very many, it offers the newest, and the one that is on the table."""
    every = viewer.campaign.scenes.existing().without_drawing()
    newest = every.order_by("-pk").values("pk")[:MOST_OFFERED]
    scenes = list(every.filter(Q(pk__in=newest) | Q(key=viewer.campaign.scene)))
    context = {"scenes": scenes, "more": every.count() - len(scenes)}
    return dialog(request, viewer, None, "Show a scene", "", "scenes/choose.html", **context)


@takes_files(lifecycle.MAX_UPLOAD)
def new(request: HttpRequest, campaign_id: int) -> HttpResponseBase:
    """The picture is cut before the campaign's lock is taken, so that no roll waits on it."""
    member = find(Member.objects.present(), campaign=campaign_id, user=request.user)
    form, picture = NewSceneForm(posted(request), request.FILES or None), None
    with ExitStack() as stack:
        if member.is_rm and form.is_valid() and (upload := form.cleaned_data["picture"]):
            try:
                picture = stack.enter_context(tiles.cut(upload))
            except Refusal as refusal:
                form.add_error("picture", str(refusal))
        return _create(request, campaign_id, form=form, picture=picture)


new.__dict__["keeps_receipts"] = True


@rm_view
def _create(
    request: HttpRequest, viewer: Viewer, form: NewSceneForm, picture: tiles.Cut | None
) -> HttpResponse:
    if form.is_valid():
        data = form.cleaned_data
        command = (
            lifecycle.UploadScene(data["name"], data["picture"], picture.pyramid)
            if picture
            else lifecycle.CreateBlankScene(data["name"], data["columns"], data["rows"])
        )
        if made := submit(request, viewer, form, command):
            if picture:
                tiles.keep(made.value, picture)
            return go(request, made.value.get_absolute_url())
    return dialog(request, viewer, form, "New scene", "Make it", "scenes/new.html")


@member_view
@require_safe
def scene(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    found, previewing = scene_for(viewer, key), viewer.is_rm and "preview" in request.GET
    build = panels.player_preview if previewing else panels.on_its_page
    order, map_panel, *_ = build(viewer, TableState.of(viewer.campaign), key, None)
    context = {"scene": found, "order": order, "map_panel": map_panel, "previewing": previewing}
    return page(request, viewer, "scenes/scene.html", cursor=latest_key(viewer), **context)


@rm_view
@require_POST
def show(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    found = send(request, viewer, lifecycle.ShowScene(key)).value
    if request.POST.get("then") == "table":
        return go(request, viewer.campaign.get_absolute_url())
    return done(request, viewer, f"“{found}” is on the table.")


@rm_view
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    found = scene_for(viewer, key)
    initial = {"name": found.name, "known": found.known}
    form = RecordForm(lifecycle.EditScene, posted(request), given={"scene": key}, initial=initial)
    if form.is_valid() and submit(request, viewer, form, form.record):
        return done(request, viewer, back=found.get_absolute_url())
    return dialog(request, viewer, form, found.name, "Save", "scenes/edit.html", scene=found)


@rm_view
@require_POST
def delete(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    found = send(request, viewer, lifecycle.DeleteScene(key)).value
    undo = reverse("scene-restore", args=[viewer.campaign.pk, found.key])
    messages.success(request, f"“{found}” is deleted.", extra_tags=undo)
    return go(request, reverse("scenes", args=[viewer.campaign.pk]))


@rm_view
@require_POST
def reset(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    stroke = send(request, viewer, ResetScene(key)).value
    undo = reverse("scene-unreset", args=[viewer.campaign.pk, key, stroke.key])
    return done(request, viewer, f"“{stroke.scene}” is as it was prepared.", undo=undo)


@rm_view
@require_POST
def restore(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return go(request, send(request, viewer, lifecycle.RestoreScene(key)).value.get_absolute_url())


@rm_view
def destroy(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    found = find(viewer.campaign.scenes.all(), key=key)
    if request.method == "POST":
        send(request, viewer, lifecycle.DestroyScene(key))
        return go(request, reverse("scenes", args=[viewer.campaign.pk]))
    title, lead = f"Delete “{found}” for good?", "Its picture, fog and tokens cannot come back."
    return dialog(request, viewer, None, title, "Delete for good", lead=lead, danger=True)


@rm_view
def of_fight(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup, scenes = lineup_of(viewer, key), viewer.campaign.scenes.existing()
    initial = {"scene": scenes.filter(fights__contains=[key]).values_list("key", flat=True).first()}
    form = Form(posted(request), initial=initial)
    form.fields["scene"] = forms.ChoiceField(
        choices=[("", "Whichever is on the table"), *scenes.values_list("key", "name")],
        required=False,
        help_text="Starting the fight shows it, with everyone in place.",
    )
    if form.is_valid() and submit(request, viewer, form, SetFightScene(key, **form.cleaned_data)):
        return done(request, viewer, back=lineup.encounter.get_absolute_url())
    return dialog(request, viewer, form, "Where it is fought", "Save")
