"""Pages that list packs, make one, and start a copy to another campaign."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_safe
from msgspec import structs

from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.models import Member
from campaigns.responses import UNPROCESSABLE, page
from campaigns.viewer import Viewer
from common.downloads import download_zip
from common.forms import posted
from common.heavy import jobs, queues, scratch
from transfer.packs import gathering
from transfer.packs.forms import KeysField, PackForm, SelectionForm, UploadForm, offers
from transfer.packs.jobs import Selection, export
from transfer.packs.models import Delivery, Recipe
from transfer.packs.pieces import About
from transfer.packs.recipes import SaveRecipe

MOST_LISTED = 50


@rm_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return listing(request, viewer)


def listing(request: HttpRequest, viewer: Viewer, refusal: str = "") -> HttpResponse:
    response = page(
        request,
        viewer,
        "packs/index.html",
        upload=UploadForm(),
        recipes=Recipe.objects.filter(campaign=viewer.campaign).defer("chosen"),
        deliveries=Delivery.objects.filter(campaign=viewer.campaign)[:MOST_LISTED],
        has_starters=viewer.campaign.items.filter(starter=True).exists(),
        refusal=refusal,
    )
    if refusal:
        response.status_code = UNPROCESSABLE
    return response


@rm_view
def edit(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    initial: dict[str, Any] = {"author": viewer.member.name, "version": "1"}
    initial["keys"] = request.GET.getlist("keys")
    if key:
        recipe = get_object_or_404(Recipe, campaign=viewer.campaign, key=key)
        initial = structs.asdict(recipe.about) | {"keys": recipe.chosen, "linked": recipe.linked}
    form = PackForm(posted(request), initial=initial)
    if form.is_valid():
        values = form.cleaned_data
        about = About(**{name: values[name] for name in About.__struct_fields__})
        saving = SaveRecipe(about, values["keys"], values["linked"], key)
        if saved := submit(request, viewer, form, saving):
            return redirect("pack-export", viewer.campaign.pk, saved.value.key)
    offered = offers(viewer, KeysField().to_python(form["keys"].value()))
    can_copy = _other_campaigns(viewer).exists()
    return page(request, viewer, "packs/edit.html", form=form, can_copy=can_copy, **offered)


@rm_view
@require_safe
def download(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponseBase:
    recipe = get_object_or_404(Recipe, campaign=viewer.campaign, key=key)
    selection = Selection(viewer.member.pk, recipe.about, recipe.chosen, recipe.linked)
    with scratch.folder() as place:
        jobs.run_with_django(queues.FILES, export, selection, path := place / "pack.zip")
        return download_zip(request, path, f"{recipe.title} {recipe.version.replace('.', ' ')}")


@rm_view
def copy(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """It only asks where to. The other campaign's own page then previews and imports."""
    form = SelectionForm(posted(request) or request.GET)
    keys = " ".join(form.cleaned_data["keys"]) if form.is_valid() else ""
    if keys and not gathering.finds_any(viewer, keys.split()):
        messages.error(request, gathering.NOTHING)
        back = request.headers.get("Referer", "")
        if request.method == "GET" and url_has_allowed_host_and_scheme(back, request.get_host()):
            return redirect(back)
        keys = ""
    seats = _other_campaigns(viewer).select_related("campaign").order_by("campaign__name")
    return page(request, viewer, "packs/copy.html", selection=form, keys=keys, seats=seats)


def _other_campaigns(viewer: Viewer) -> QuerySet[Member]:
    seats = Member.objects.present().filter(user=viewer.member.user_id, is_rm=True)
    return seats.filter(campaign__archived=False).exclude(pk=viewer.member.pk)
