"""Rolls from the sheet, the GM's terms for an intent, and spells."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.responses import done
from campaigns.viewer import Viewer
from common.forms import posted, verb
from games.talislanta.checks import QuickRoll, StateIntent, waiting_intent
from games.talislanta.combat import CastSpell
from games.talislanta.forms import AnswerForm, CheckForm
from play import calls
from play.access import playing
from play.forms import TargetForm
from play.views.moves import command_dialog, odds_dialog
from rules.refusal import Refusal
from rules.talislanta import spells


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    kind = StateIntent if verb(request) == "intent" else QuickRoll
    build, title = partial(CheckForm, viewer, character, kind), f"{character.name} rolls"
    return odds_dialog(request, viewer, build, title, "", "check.html", grid=True)


@rm_view
def terms(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The GM's difficulty or opposing ability for an intent."""
    if not (call := waiting_intent(viewer, key)):
        return done(request, viewer, "That intent has been answered or taken back.")
    build = partial(AnswerForm, viewer, call)
    title = f"{call.character.name} means to use {calls.ask_of(call).subject}"
    return odds_dialog(request, viewer, build, title, "Call for the roll", "odds.html", grid=True)


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    known = request.GET.get("spell", "")
    if (spell := character.sheet.spells.get(known)) is None:
        raise Refusal(f"{character.name} knows no such spell.")
    aimed, hostile = bool(spell.terms), bool(spell.damage)
    form = TargetForm(viewer, table, character, aimed=aimed, hostile=hostile, data=posted(request))
    return command_dialog(
        request,
        viewer,
        form,
        lambda: CastSpell(key, known, form.target.key if form.target else ""),
        f"{character.name} casts {spell.name}",
        "Cast",
        "games/talislanta/cast.html",
        lead=spell.description,
        spell=spell,
        prospect=calls.prospect(table, viewer, character, spells.ask_to_cast(spell)),
    )
