"""Uploading and serving pictures and portraits."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import View, heavy_view, member_view, revalidated, takes_files
from campaigns.command_views import submit
from campaigns.game import CREATURE
from campaigns.refusals import find
from campaigns.viewer import Viewer
from characters.access import held
from common.downloads import attachment
from common.forms import posted, removing
from journal import images
from journal.forms import PictureForm, PortraitForm
from journal.models.image import PDF


def picture_view(form_class: type[PictureForm]) -> Callable[[View], View]:
    """A `member_view` whose picture is shrunk before the lock is taken, so no roll waits on it."""

    def shrink(request: HttpRequest, viewer: Viewer, **kwargs: Any) -> dict[str, Any]:
        form = form_class(posted(request), request.FILES or None)
        form.is_valid()
        return {"form": form}

    return lambda view: takes_files(images.MAX_UPLOAD)(heavy_view(shrink)(member_view(view)))


@revalidated
@member_view
@require_safe
def serve(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    image, etag = get_object_or_404(viewer.campaign.images, key=key), f'"{key}"'
    if not images.may_see(viewer, image):
        raise Http404
    if unchanged := get_conditional_response(request, etag):
        return unchanged
    if not (content := image.read()):
        raise Http404
    if image.ending != PDF:
        return HttpResponse(content, "image/webp", headers={"ETag": etag})
    # Sent as a download, since a PDF can hold scripts.
    headers = attachment(PurePosixPath(image.path).stem, "pdf") | {"ETag": etag}
    return HttpResponse(content, "application/pdf", headers=headers)


@picture_view(PictureForm)
@require_POST
def upload(request: HttpRequest, viewer: Viewer, form: PictureForm) -> HttpResponse:
    """Answers with what the editor is to put in the text."""
    if form.is_valid():
        command = images.AddPicture(form.cleaned_data["picture"])
        if added := submit(request, viewer, form, command):
            return HttpResponse(str(added.value), "text/plain")
    return responses.problem(request, viewer, form, "Add a picture")


@picture_view(PortraitForm)
def portrait(request: HttpRequest, viewer: Viewer, key: str, form: PortraitForm) -> HttpResponse:
    character = held(viewer, key)
    if removing(request) or form.is_valid():
        webp = None if removing(request) else form.cleaned_data["picture"]
        if submit(request, viewer, form, images.SetPortrait(key, webp)):
            return responses.done(request, viewer, back=character.get_absolute_url())
    if "remove" in request.GET:
        title = f"Remove {character.name}'s portrait?"
        return responses.dialog(request, viewer, None, title, template="journal/unportrait.html")
    title, template = f"{character.name}'s portrait", "journal/portrait.html"
    return responses.dialog(request, viewer, form, title, template=template, character=character)


@picture_view(PortraitForm)
def creature(request: HttpRequest, viewer: Viewer, key: str, form: PortraitForm) -> HttpResponse:
    """Afterwards its stat block is shown again, with the picture."""
    viewer.insist_rm()
    item = find(viewer.campaign.items.all(), kind=CREATURE, key=key)
    if removing(request) or form.is_valid():
        webp = None if removing(request) else form.cleaned_data["picture"]
        if submit(request, viewer, form, images.SetCreaturePicture(key, webp)):
            return redirect("item", viewer.campaign.pk, CREATURE, key)
    if "remove" in request.GET:
        title = f"Remove {item.name}'s picture?"
        return responses.dialog(request, viewer, None, title, template="journal/unportrait.html")
    title, template = f"{item.name}'s picture", "journal/portrait.html"
    face = {"name": item.name, "portrait": item.data.get("picture", "")}
    return responses.dialog(request, viewer, form, title, template=template, character=face)
