from django.http import HttpRequest, HttpResponse

from campaigns.access import rm_view
from campaigns.command_views import send, submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import posted, removing
from scenes.access import scene_for, token_on
from scenes.forms import PinForm, TokenForm, TokensForm
from scenes.tokens import AddPin, AddTokens, EditToken, RemoveToken


@rm_view
def add(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene = scene_for(viewer, key)
    form = TokensForm(viewer, scene, data=posted(request), initial=request.GET.dict())
    if form.is_valid():
        data = form.cleaned_data
        fight, label = data.get("fight") or None, data["label"] or None
        command = AddTokens(key, *form.spot(scene), form.chosen, fight, label, data["hidden"])
        if submit(request, viewer, form, command):
            return done(request, viewer, back=scene.get_absolute_url())
    return dialog(request, viewer, form, "Add tokens", "Add")


@rm_view
def pin(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    scene = scene_for(viewer, key)
    form = PinForm(viewer, data=posted(request), initial=request.GET.dict())
    if form.is_valid():
        data = form.cleaned_data
        command = AddPin(key, *form.spot(scene), data["leads_to"], data["hidden"])
        if submit(request, viewer, form, command):
            return done(request, viewer, back=scene.get_absolute_url())
    return dialog(request, viewer, form, "Add a pin", "Add")


@rm_view
def edit(request: HttpRequest, viewer: Viewer, key: str, token: str) -> HttpResponse:
    board, found = token_on(viewer, key, token)
    form, back = TokenForm(viewer, board, found, posted(request)), board.scene.get_absolute_url()
    if removing(request):
        send(request, viewer, RemoveToken(key, token))
        return done(request, viewer, "Removed. The map's Undo brings it back.", back)
    if form.is_valid() and submit(request, viewer, form, EditToken(key, token, **form.changes)):
        return done(request, viewer, back=back)
    return dialog(request, viewer, form, found.name or "A pin", "Save", removable=True, grid=True)
