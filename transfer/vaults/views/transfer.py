"""Importing and exporting a vault."""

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
from transfer.vaults.forms import LARGEST_UPLOAD, ConfirmImportForm, VaultForm
from transfer.vaults.importing import import_journal
from transfer.vaults.planning import Choices


@takes_files(LARGEST_UPLOAD)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def bring(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """Not an `rm_view`, whose POST would hold the campaign's lock all through the import."""
    members = Member.objects.present().select_related("campaign")
    viewer = Viewer(get_object_or_404(members, campaign=campaign_id, user=request.user))
    viewer.insist_rm()
    form = VaultForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    confirm, shown = ConfirmImportForm(request.POST), {}
    try:
        if confirm.is_valid():
            form = VaultForm()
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
    path = uploads.path_of(rm, key)
    try:
        report = jobs.run_with_django(queues.FILES, import_journal, rm.pk, path, name, preview=True)
    except Refusal:
        uploads.drop(rm)
        raise
    return {"report": report, "confirm": ConfirmImportForm(initial={"upload": key, "name": name})}


def _imported(rm: Member, upload: str, name: str, **choices: Any) -> dict[str, Any]:
    if not (path := uploads.path_of(rm, upload)).exists():
        raise Refusal("That upload has been imported already, or is gone. Choose it again.")
    chosen = Choices(**choices)
    try:
        report = jobs.run_with_django(queues.FILES, import_journal, rm.pk, path, name, chosen)
    finally:
        uploads.drop(rm)
    return {"report": report}
