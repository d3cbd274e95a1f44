"""A page beside the log, and what is done from it."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import acting, member_view, rm_view, through_eyes_of
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from journal import pages, running
from journal.playable import Rollable, Runnable
from journal.table_forms import BlockForm, DiceForm
from journal.views.pages import laid_out, visible
from rules.report import Line

LONGEST_NOTICE = 300


@member_view
@require_safe
def beside(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    viewer = through_eyes_of(viewer, request.GET.get("as", ""))
    context = laid_out(viewer, visible(viewer, key), Runnable if viewer.is_rm else Rollable)
    return responses.page(request, viewer, "journal/beside.html", **context)


@rm_view
@require_POST
def pin(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = visible(viewer, key)
    with acting(request, viewer) as action:
        pages.pin(action, page, pinned="unpin" not in request.POST)
    return responses.done(request, viewer, back=page.get_absolute_url())


@member_view
@require_POST
def dice(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page, form = visible(viewer, key), DiceForm(request.POST)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            return _rolled(request, viewer, running.roll_dice(action, page, **form.cleaned_data))
    return responses.problem(request, viewer, form, "Roll dice")


@member_view
@require_POST
def table(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page, form = visible(viewer, key), BlockForm(viewer, request.POST)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            return _rolled(request, viewer, running.roll_table(action, page, **form.cleaned_data))
    return responses.problem(request, viewer, form, "Roll on a table")


@rm_view
@require_POST
def aloud(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page, form = visible(viewer, key), BlockForm(viewer, request.POST)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            running.read_aloud(action, page, form.cleaned_data["part"], form.cleaned_data["mark"])
            return responses.done(request, viewer)
    return responses.problem(request, viewer, form, "Read aloud")


def _rolled(request: HttpRequest, viewer: Viewer, entry: Entry) -> HttpResponse:
    """Away from the table there is no card to see, so the result is told."""
    if (
        urlsplit(request.headers.get("HX-Current-URL", "")).path
        == viewer.campaign.get_absolute_url()
    ):
        return responses.done(request, viewer)
    report = entry.report
    lines = [part.text for part in report.parts if isinstance(part, Line)]
    how = "" if entry.audience == Audience.PUBLIC else f" ({entry.audience})"
    verdict = [f"{report.verdict}."] if report.verdict else []
    told = " ".join([f"{report.title}{how}:", *verdict, *lines])
    return responses.done(request, viewer, Truncator(told).chars(LONGEST_NOTICE))
