"""The exchange of intent and terms, and the quick roll that skips it."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from msgspec import structs

from campaigns.access import acting, member_view, rm_view
from campaigns.game import Prospect
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import previewed, submitted, verb
from games.talislanta import actions
from games.talislanta.forms import AnswerForm, CheckForm
from play import calls
from play.access import playing
from play.table import TableState
from play.views.log import rolled


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form = previewed(request, partial(CheckForm, viewer, character, table.present(viewer)))
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            ask = form.with_terms(form.intent())
            if verb(request) == "intent":
                actions.state_intent(
                    action, character, structs.replace(ask, difficulty=ask.difficulty or None)
                )
                return done(request, viewer)
            entry = actions.roll(action, character, ask, form.cleaned_data["audience"])
            return rolled(request, viewer, entry)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} rolls",
        template="games/talislanta/check.html",
        previews=True,
        grid=True,
        prospect=None if form.has_field_errors() else _odds(viewer, table, character, form),
    )


@rm_view
def terms(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The GM's difficulty or opposing ability for an intent."""
    waiting = [call for call in calls.wanted(viewer, key) if not calls.particulars(call).ready]
    if not waiting:
        return done(request, viewer, "That intent has been answered or taken back.")
    table, character, intent = (
        TableState.of(viewer.campaign),
        waiting[0].character,
        calls.ask_of(waiting[0]),
    )
    form = previewed(request, partial(AnswerForm, viewer, table, character, intent))
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            actions.set_terms(action, waiting[0], form.with_terms(intent))
            return done(request, viewer)
    ask = None if form.has_field_errors() else form.with_terms(intent)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} means to use {intent.subject}",
        "Call for the roll",
        "games/talislanta/odds.html",
        previews=True,
        grid=True,
        prospect=ask and calls.prospect(table, viewer, character, ask, waiting[0].waived),
    )


def _odds(viewer: Viewer, table: TableState, character: Character, form: CheckForm) -> Prospect:
    ask, opponent = form.with_terms(form.intent()), form.cleaned_data["opponent"]
    if opponent and not opponent.is_held_by(viewer):
        return Prospect("The odds depend on a sheet that you cannot see.", "")
    return calls.prospect(table, viewer, character, structs.replace(ask, intent=""))
