"""The exchange of intent and terms, and the quick roll that skips it."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import previewed, submitted, verb
from games.talislanta.checks import QuickRoll, StateIntent, waiting_intent
from games.talislanta.forms import AnswerForm, CheckForm
from play.access import playing
from play.views.log import rolled
from play.views.moves import odds_of


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = previewed(request, partial(CheckForm, viewer, character))
    is_intent = verb(request) == "intent"
    command = partial(form.command, StateIntent if is_intent else QuickRoll)
    if submitted(request, form) and (result := submit(request, viewer, form, command())):
        return done(request, viewer) if is_intent else rolled(request, viewer, result.value)
    title, template = f"{character.name} rolls", "games/talislanta/check.html"
    odds = odds_of(viewer, form, command)
    return dialog(request, viewer, form, title, "", template, previews=True, grid=True, **odds)


@rm_view
def terms(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The GM's difficulty or opposing ability for an intent."""
    if not (call := waiting_intent(viewer, key)):
        return done(request, viewer, "That intent has been answered or taken back.")
    form = previewed(request, partial(AnswerForm, viewer, call))
    if submitted(request, form) and submit(request, viewer, form, form.command()):
        return done(request, viewer)
    title = f"{call.character.name} means to use {form.intent.subject}"
    label, template = "Call for the roll", "games/talislanta/odds.html"
    odds = odds_of(viewer, form, form.command)
    return dialog(request, viewer, form, title, label, template, previews=True, grid=True, **odds)
