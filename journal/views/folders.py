"""What the RM does to a whole folder."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns import responses
from campaigns.access import rm_view
from campaigns.command_views import send, submit
from campaigns.viewer import Viewer
from common.forms import posted
from journal.folders import DeleteFolder, HideFolder, RenameFolder, RevealFolder
from journal.forms import FolderForm, SearchForm
from rules.words import count

NAMED = 30


@rm_view
def reveal(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    command = RevealFolder(folder := _asked(request))
    if request.method == "POST":
        send(request, viewer, command)
        return _to_journal(request, viewer, folder=folder)
    number = (hidden := command.affected(viewer)).count()
    button = f"Reveal {count(number, 'page')} to everyone" if number else ""
    title, template = f"Reveal “{folder}”?", "journal/reveal.html"
    named, more = hidden[:NAMED], max(0, number - NAMED)
    return responses.dialog(request, viewer, None, title, button, template, pages=named, more=more)


@rm_view
def hide(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    command = HideFolder(folder := _asked(request))
    if request.method == "POST":
        send(request, viewer, command)
        return _to_journal(request, viewer, folder=folder)
    button, lead = "", "None of your pages in this folder is open to everyone."
    if number := command.affected(viewer).count():
        button = f"Hide {count(number, 'page')}"
        lead = "Players keep the pages that they wrote, and those that you gave to chosen players."
    return responses.dialog(request, viewer, None, f"Hide “{folder}”?", button, lead=lead)


@rm_view
def rename(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    folder = _asked(request)
    form = FolderForm(posted(request), initial={"path": folder})
    if form.is_valid() and submit(request, viewer, form, RenameFolder(folder, **form.cleaned_data)):
        return _to_journal(request, viewer, folder=form.cleaned_data["path"])
    return responses.dialog(request, viewer, form, "Rename or move the folder", "Save")


@rm_view
@require_POST
def delete(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    deleted = send(request, viewer, DeleteFolder(_asked(request))).value
    return _to_journal(request, viewer, deleted=deleted[0].key if deleted else "")


def _asked(request: HttpRequest) -> str:
    return SearchForm(request.GET).value("folder") or SearchForm(request.POST).value("folder")


def _to_journal(request: HttpRequest, viewer: Viewer, **query: str) -> HttpResponse:
    return responses.go(request, reverse("journal", args=[viewer.campaign.pk], query=query))
