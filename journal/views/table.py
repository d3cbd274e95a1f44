"""A page beside the log, and what is done from it."""

from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.utils.text import Truncator
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import member_view, through_eyes_of
from campaigns.command_views import submit
from campaigns.commands import Command, insist_may_send
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.record_forms import RecordForm
from journal.access import visible
from journal.interactive_rendering import Rollable, Runnable
from journal.views.pages import laid_out
from rules.report import Line

LONGEST_NOTICE = 300


@member_view
@require_safe
def beside(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    viewer = through_eyes_of(viewer, request.GET.get("as", ""))
    context = laid_out(viewer, visible(viewer, key), Runnable if viewer.is_rm else Rollable)
    return responses.page(request, viewer, "journal/beside.html", **context)


@member_view
@require_POST
def tap(request: HttpRequest, viewer: Viewer, key: str, kind: type[Command]) -> HttpResponse:
    """A button in a page's text. A refusal is one line, and leaves the page as it is."""
    insist_may_send(viewer, kind)
    form = RecordForm(kind, request.POST, given={"key": key})
    if not (form.is_valid() and (result := submit(request, viewer, form, form.record))):
        return responses.problem(request, viewer, form, "That cannot be done")
    if not result.entries:
        return HttpResponse(status=204)
    entry, here = result.entries[-1], urlsplit(request.headers.get("HX-Current-URL", "")).path
    if entry.kind != EntryKind.DICE or here == viewer.campaign.get_absolute_url():
        return responses.done(request, viewer)
    # Away from the table there is no card to see, so the notice gives the result.
    report = entry.report
    lines = [part.text for part in report.parts if isinstance(part, Line)]
    how = "" if entry.audience == Audience.PUBLIC else f" ({entry.audience})"
    verdict = [f"{report.verdict}."] if report.verdict else []
    told = " ".join([f"{report.title}{how}:", *verdict, *lines])
    return responses.done(request, viewer, Truncator(told).chars(LONGEST_NOTICE))
