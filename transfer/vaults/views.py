"""Pages that import and export a vault, and settle the files that could not be merged."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from campaigns import responses
from campaigns.access import rm_view, takes_files
from campaigns.command_views import submit
from campaigns.models import Audience, Member
from campaigns.viewer import Viewer
from common.downloads import download_zip
from common.forms import Form, verb
from common.heavy import jobs, queues, scratch
from rules.refusal import Refusal
from transfer.shared import uploads
from transfer.shared.differences import Difference
from transfer.shared.seats import unlocked_rm
from transfer.shared.text import Text
from transfer.vaults import clashes, updates
from transfer.vaults.exporting import export_journal
from transfer.vaults.forms import LARGEST_UPLOAD, ClashForm, ConfirmImportForm, VaultForm
from transfer.vaults.importing import import_journal
from transfer.vaults.models import Version
from transfer.vaults.planning import Choices


@takes_files(LARGEST_UPLOAD)
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def bring(request: HttpRequest, campaign_id: int) -> HttpResponse:
    viewer = unlocked_rm(request, campaign_id)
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


@rm_view
@require_safe
def list_clashes(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    waiting = Version.objects.clashes(viewer.campaign).defer("body", "secret", "links")
    waiting = waiting.order_by("path", "-pk")
    return responses.page(request, viewer, "vaults/clashes.html", clashes=waiting)


@rm_view
def settle(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    clash = get_object_or_404(Version, campaign=viewer.campaign, key=key)
    waiting = Version.objects.clashes(viewer.campaign)
    if not waiting.filter(pk=clash.pk).exists():
        messages.success(request, "That clash has been settled.")
        return redirect("clashes", viewer.campaign.pk)
    page, choice = clashes.page_of(clash), verb(request)
    now, merge = updates.text_of(page), clashes.merged(clash, page)
    referee = viewer.campaign.system.referee
    form = ClashForm(merge, referee, request.POST if choice == "merge" else None)
    sent = form if form.is_bound else Form(request.POST)
    if choice and sent.is_valid():
        by_hand = Text(**form.cleaned_data) if form.is_bound else None
        rewrite = clashes.RewritePage(key, request.POST.get("seen", ""), by_hand)
        keeping = {"page": clashes.KeepPage(key), "both": clashes.KeepBoth(key)}
        if settled := submit(request, viewer, sent, keeping.get(choice, rewrite)):
            page = settled.value
            messages.success(request, f"{clash.path} is settled.")
            return redirect("clashes", viewer.campaign.pk) if waiting.exists() else redirect(page)
    return responses.page(
        request,
        viewer,
        "vaults/clash.html",
        clash=clash,
        page=page,
        later=waiting.filter(path=clash.path, pk__gt=clash.pk).order_by("pk").last(),
        seen=now.checksum,
        difference=Difference.between(
            now,
            merge.text,
            readers_in=None if page.audience == Audience.SECRET else viewer.campaign,
        ),
        merging=form,
        form=sent if choice else None,
    )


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
