"""Pages that preview a pack, import it, and take it back."""

from pathlib import Path
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from campaigns import responses
from campaigns.access import takes_files
from campaigns.models import Member
from common.forms import form_page, posted, verb
from common.heavy import jobs, queues
from rules.refusal import Refusal
from transfer.packs import files, taking_back
from transfer.packs.forms import SourceForm, UploadForm
from transfer.packs.jobs import Selection
from transfer.packs.jobs import bring as run_import
from transfer.packs.models import Delivery
from transfer.packs.pieces import About
from transfer.packs.planning import CLASHES
from transfer.packs.views.packing import listing
from transfer.shared import uploads
from transfer.shared.seats import unlocked_rm

CHOICE = "choice-"  # Before a piece's key, in the name of its field.


@takes_files(files.LARGEST)
@never_cache
@form_page
def bring(request: HttpRequest, campaign_id: int) -> HttpResponse:
    viewer = unlocked_rm(request, campaign_id)
    rm, sent, shown = viewer.member, SourceForm(request.POST), dict[str, Any]()
    origin = sent.cleaned_data if sent.is_valid() else {}
    is_known = bool(origin.get("upload") or origin.get("source"))
    form = UploadForm(None if is_known else posted(request), request.FILES or None)
    if form.is_valid():
        origin = {"upload": uploads.keep_as_it_is(rm, form.cleaned_data["file"])}
    if is_known or form.is_valid():
        is_preview = verb(request) != "import"
        try:
            arguments = rm.pk, _source(rm, **origin), _choices(request)
            report = jobs.run_with_django(queues.FILES, run_import, *arguments, preview=is_preview)
        except Refusal as refusal:
            form.errors["file"] = form.error_class([str(refusal)])
        else:
            if not is_preview:
                uploads.drop(rm)
                messages.success(request, f"{report.about.title} is imported. {report.summary}")
                return redirect("packs", campaign_id)
            clashes = _choices(request).get(CLASHES, "")
            shown = {"report": report, "origin": origin, "clashes": clashes}
    return responses.page(request, viewer, "packs/import.html", form=form, **shown)


@never_cache
def take_back(request: HttpRequest, campaign_id: int, key: str) -> HttpResponse:
    viewer = unlocked_rm(request, campaign_id)
    if request.method != "POST":  # Only now, so that an outsider learns nothing from the answer.
        return HttpResponseNotAllowed(["POST"])
    get_object_or_404(Delivery, campaign=campaign_id, key=key)
    try:
        said = jobs.run_with_django(queues.FILES, taking_back.take_back, viewer.member.pk, key)
    except Refusal as refusal:
        return listing(request, viewer, str(refusal))
    messages.success(request, said)
    return redirect("packs", campaign_id)


def _source(rm: Member, upload: str, source: int | None = None, **chosen: Any) -> Path | Selection:
    if upload:
        if not (path := uploads.path_of(rm, upload)).exists():
            raise Refusal("That upload has been imported already, or is gone. Choose it again.")
        return path
    seats = Member.objects.present().filter(user=rm.user_id, is_rm=True).exclude(pk=rm.pk)
    seat = get_object_or_404(seats.select_related("campaign"), campaign=source)
    about = About(title=f"From {seat.campaign.name}"[:80], author=seat.name, version="")
    return Selection(seat.pk, about, chosen["keys"], chosen["linked"])


def _choices(request: HttpRequest) -> dict[str, str]:
    """A button that answers every clash at once overrides the answers that were sent with it."""
    if every := request.POST.get("every"):
        return {CLASHES: every}
    named = (name for name in request.POST if name.startswith(CHOICE))
    return {name.removeprefix(CHOICE): str(request.POST[name]) for name in named}
