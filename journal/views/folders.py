"""What the RM does to a whole folder."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns import responses
from campaigns.access import acting, rm_view
from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.forms import posted
from journal import folders, pages
from journal.page_forms import FolderForm, SearchForm
from rules.words import count

NAMED = 30


@rm_view
def reveal(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Its hidden pages. Those for chosen players, and players' private ones, stay as they are."""
    folder = _asked(request)
    hidden = folders.inside(viewer, folder).filter(audience=Audience.SECRET)
    if request.method == "POST":
        with acting(request, viewer) as action:
            pages.reveal(action, hidden)
        return _to_journal(request, viewer, folder=folder)
    number = hidden.count()
    return responses.dialog(
        request,
        viewer,
        None,
        f"Reveal “{folder}”?",
        f"Reveal {count(number, 'page')} to everyone" if number else "",
        template="journal/reveal.html",
        pages=hidden[:NAMED],
        more=max(0, number - NAMED),
    )


@rm_view
def hide(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Takes a reveal back. What players wrote stays theirs."""
    folder = _asked(request)
    shown = folders.inside(viewer, folder).filter(audience=Audience.PUBLIC, author__is_rm=True)
    if request.method == "POST":
        with acting(request, viewer) as action:
            pages.hide(action, shown)
        return _to_journal(request, viewer, folder=folder)
    number = shown.count()
    return responses.dialog(
        request,
        viewer,
        None,
        f"Hide “{folder}”?",
        f"Hide {count(number, 'page')}" if number else "",
        lead="Players keep the pages that they wrote, and those that you gave to chosen players."
        if number
        else "None of your pages in this folder is open to everyone.",
    )


@rm_view
def rename(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    folder = _asked(request)
    form = FolderForm(posted(request), initial={"path": folder})
    if form.is_valid():
        with acting(request, viewer, form) as action:
            folders.rename(action, folder, form.cleaned_data["path"])
            return _to_journal(request, viewer, folder=form.cleaned_data["path"])
    return responses.dialog(request, viewer, form, "Rename or move the folder", "Save")


@rm_view
@require_POST
def delete(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    doomed = folders.inside(viewer, _asked(request))
    first = doomed.values_list("key", flat=True).first() or ""
    with acting(request, viewer) as action:
        pages.delete(action, doomed)
    return _to_journal(request, viewer, deleted=first)


def _asked(request: HttpRequest) -> str:
    return SearchForm(request.GET).value("folder") or SearchForm(request.POST).value("folder")


def _to_journal(request: HttpRequest, viewer: Viewer, **query: str) -> HttpResponse:
    return responses.go(request, reverse("journal", args=[viewer.campaign.pk], query=query))
