from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import posted_command, send, submit
from campaigns.refusals import find_in
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from characters import dials
from characters.access import held
from common import jinja
from common.forms import Form, posted, removing
from common.record_forms import RecordForm
from play.access import playing
from play.counters.challenges import EditChallenge, PutAwayChallenge, StartChallenge, challenge_of
from play.counters.moving import Movement, MoveSheetCounter
from play.table import TableState
from rules.challenges import Terms
from rules.counters import Counter
from rules.words import minus


@member_view
def sheet_counter(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    place = request.GET.get("place", "")
    counter = find_in(dials.seen(viewer, character), place)
    if "redraw" not in request.POST:
        return move(request, viewer, counter, MoveSheetCounter, character=key, place=place)
    send(
        request, viewer, posted_command(MoveSheetCounter, request.POST, character=key, place=place)
    )
    moved = next(d for d in dials.named_dials(viewer, held(viewer, key)) if d.place == place)
    return HttpResponse(jinja.macro("characters/counters.jinja#control", moved, redraws=True))


@rm_view
def start_challenge(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = RecordForm(Terms, posted(request))
    if form.is_valid() and submit(request, viewer, form, StartChallenge(form.record)):
        return done(request, viewer)
    lead = "Every roll that you call for counts, until one side is full."
    return dialog(request, viewer, form, "Start a challenge", "Start", grid=True, lead=lead)


@rm_view
def edit_challenge(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    terms = challenge_of(TableState.of(viewer.campaign), key).terms
    if removing(request):
        return undoable(request, send(request, viewer, PutAwayChallenge(key)))
    form = RecordForm(Terms, posted(request), instance=terms)
    if form.is_valid() and submit(request, viewer, form, EditChallenge(key, form.typed)):
        return done(request, viewer)
    return dialog(request, viewer, form, terms.name, "Save", grid=True, removable=True)


def move(
    request: HttpRequest, viewer: Viewer, counter: Counter, kind: type[Movement], **keys: Any
) -> HttpResponse:
    """A step from one of its buttons, or else a dialog in which to type a number."""
    if "by" in request.POST:
        send(request, viewer, posted_command(kind, request.POST, **keys))
        return done(request, viewer)
    form = Form(posted(request))
    form.fields["to"] = forms.IntegerField(
        label="Now at",
        help_text=f"From {minus(counter.least)} to {minus(counter.most)}.",
        initial=counter.value,
        min_value=counter.least,
        max_value=counter.most,
    )
    if form.is_valid() and submit(request, viewer, form, kind(**form.cleaned_data, **keys)):
        return done(request, viewer)
    return dialog(request, viewer, form, counter.name, "Set")
