"""What the sweep adds to the site that it measures. No real server loads this."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache

import msgspec
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import path

from campaigns.access import member_view
from campaigns.commands import Command, execute
from campaigns.refusals import Forbidden, NotFound
from campaigns.viewer import Viewer
from rules.dice import Dice
from rules.outcome import EVERY_OBJECTION
from rules.refusal import Refusal
from talishar_site import urls
from talishar_site.benchmark.sweep import finding
from talishar_site.middleware import Respond

ROUTE = "sweep-command"
REHEARSAL = "Rehearsal"  # The header of a request that is to be rolled back.


@contextmanager
def rolled_back() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def rehearsing(get_response: Respond) -> Respond:
    def respond(request: HttpRequest) -> HttpResponseBase:
        with rolled_back() if REHEARSAL in request.headers else nullcontext():
            return get_response(request)

    return respond


@member_view
def carry_out(request: HttpRequest, viewer: Viewer, tag: str) -> HttpResponse:
    """Any command, with the same dice each time, and with whatever an RM may overrule waived."""
    try:
        command = msgspec.json.decode(request.POST["fields"], type=_kinds()[tag])
        execute(viewer, command, waive=EVERY_OBJECTION, dice=Dice(seed=1))
    except (Refusal, msgspec.ValidationError) as error:
        status = {NotFound: 404, Forbidden: 403}.get(type(error), 422)
        return HttpResponse(str(error), "text/plain", status)
    return HttpResponse(status=204)


@cache
def _kinds() -> dict[str, type[Command]]:
    return {finding.tag_of(kind): kind for kind in finding.commands()}


urlpatterns = [
    *urls.urlpatterns,
    path("campaigns/<int:campaign_id>/sweep/<str:tag>/", carry_out, name=ROUTE),
]
