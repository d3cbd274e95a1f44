"""Pages that export and import a campaign or a character."""

from pathlib import Path

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.models import User
from campaigns.access import member_view, rm_view, takes_files
from campaigns.command_views import submit
from campaigns.models import Campaign, Member
from campaigns.responses import UNPROCESSABLE, page
from campaigns.viewer import Viewer
from characters.access import held
from characters.models import Character
from common.downloads import attachment, download_zip
from common.forms import Form, form_page, posted
from common.heavy import jobs, queues, scratch
from rules.refusal import Refusal
from transfer.archive import characters
from transfer.archive.exporting import export_campaign
from transfer.archive.importing import import_campaign
from transfer.shared.unpacking import MB


class FileForm(Form):
    def __init__(self, request: HttpRequest, label: str, accept: str) -> None:
        super().__init__(posted(request), request.FILES or None)
        self.fields["file"] = forms.FileField(
            label=label, widget=forms.FileInput({"accept": accept})
        )


@rm_view
@require_safe
def campaign_export(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    # Written whole before it is sent, so that a slow download holds no transaction open.
    with scratch.folder() as folder:
        path = folder / "campaign.zip"
        jobs.run_with_django(queues.FILES, _export, viewer.member.pk, path)
        return download_zip(request, path, f"{viewer.campaign.name} {timezone.localdate()}")


@takes_files(1000 * MB)
@form_page
def campaign_import(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = FileForm(request, "Exported campaign", ".zip")
    if form.is_valid():
        try:
            with scratch.on_disk(form.cleaned_data["file"]) as path:
                made = jobs.run_with_django(queues.FILES, _import, path, request.user.pk)
        except Refusal as refusal:
            form.add_error("file", str(refusal))
        else:
            campaign = Campaign.objects.get(pk=made)
            messages.success(request, f"{campaign.name} has been imported.")
            return redirect("members", campaign.pk)
    status = UNPROCESSABLE if form.errors else 200
    return render(request, "archive/import.html", {"form": form, "what": "campaign"}, status=status)


@member_view
@require_safe
def character_export(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    if character.status == Character.Status.DRAFT:
        raise Http404
    content = characters.export_character(character, for_rm=viewer.is_rm)
    return HttpResponse(content, "application/json", headers=attachment(character.name, "json"))


@takes_files(characters.LARGEST)
@member_view
def character_import(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    characters.insist_may_import(viewer)
    form = FileForm(request, "Exported character", ".json")
    if viewer.is_rm:
        form.fields["npc"] = forms.BooleanField(label="As an NPC", required=False)
    if form.is_valid():
        content = form.cleaned_data["file"].read(characters.LARGEST + 1)
        command = characters.ImportCharacter(content, form.cleaned_data.get("npc", False))
        if result := submit(request, viewer, form, command):
            return redirect(result.value)
    return page(request, viewer, "archive/import.html", form=form, what="character")


def _export(seat_id: int, path: Path) -> None:
    with path.open("wb") as file:
        export_campaign(Member.objects.get(pk=seat_id), file)


def _import(path: Path, owner_id: int) -> int:
    with path.open("rb") as file:
        return import_campaign(file, User.objects.get(pk=owner_id)).pk
