"""Importing and exporting a vault."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from campaigns import responses
from campaigns.access import rm_view, takes_files
from campaigns.models import Member
from campaigns.viewer import Viewer
from common.downloads import download_zip
from common.heavy import jobs, queues, scratch
from rules.refusal import Refusal
from transfer.vaults import uploads
from transfer.vaults.exporting import export_journal
from transfer.vaults.forms import LARGEST_UPLOAD, ConfirmForm, UploadForm
from transfer.vaults.importing import import_journal
from transfer.vaults.planning import Choices

_import = partial(jobs.run_with_django, queues.FILES, import_journal)


@takes_files(LARGEST_UPLOAD)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def bring(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Not an `rm_view`, whose POST would hold the campaign's lock all through the import."""
    members = Member.objects.present().select_related("campaign")
    viewer = Viewer(get_object_or_404(members, campaign=campaign_id, user=request.user))
    viewer.insist_rm()
    form = UploadForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    confirm, shown = ConfirmForm(request.POST), {}
    try:
        if confirm.is_valid():
            form = UploadForm()
            shown = _imported(viewer.member, **confirm.cleaned_data)
        elif form.is_valid():
            shown = _previewed(viewer.member, form.cleaned_data["file"])
    except Refusal as refusal:
        form.errors["file"] = form.error_class([str(refusal)])
    return responses.page(request, viewer, "vaults/import.html", form=form, **shown)


@rm_view
@require_safe
def export(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    with scratch.folder() as place:
        path = place / "journal.zip"
        jobs.run_with_django(queues.FILES, export_journal, viewer.member.pk, path)
        return download_zip(request, path, f"{viewer.campaign.name} journal")


def _previewed(rm: Member, files: list[Any]) -> dict[str, Any]:
    key, name = uploads.keep(rm, files), files[0].name
    try:
        report = _import(rm.pk, uploads.path_of(rm, key), name, preview=True)
    except Refusal:
        uploads.drop(rm)
        raise
    return {"report": report, "confirm": ConfirmForm(initial={"upload": key, "name": name})}


def _imported(rm: Member, upload: str, name: str, **choices: Any) -> dict[str, Any]:
    if not (path := uploads.path_of(rm, upload)).exists():
        raise Refusal("That upload has been imported already, or is gone. Choose it again.")
    try:
        return {"report": _import(rm.pk, path, name, Choices(**choices))}
    finally:
        uploads.drop(rm)
