"""Rolls from the sheet, and spells."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.viewer import Viewer
from characters import catalogue
from games.terrisi.forms import CastingForm, CheckForm, LearningForm
from play.access import playing
from play.views.moves import odds_dialog
from rules.refusal import Refusal


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    build, title = partial(CheckForm, viewer, character), f"{character.name} rolls"
    return odds_dialog(request, viewer, build, title, "Roll", "check.html")


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    known = request.GET.get("spell", "")
    if (spell := character.sheet.spells.get(known)) is None:
        raise Refusal(f"{character.name} knows no such spell.")
    build = partial(CastingForm, viewer, character, known)
    title = f"{character.name} casts {spell.name}"
    context = {"lead": spell.description, "spell": spell}
    return odds_dialog(request, viewer, build, title, "Cast", "cast.html", **context)


@member_view
def learn(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    listed, sheet = catalogue.shelves(viewer, "spell")["spell"], character.sheet
    if not viewer.may_edit_numbers:
        viewer.insist_rm()
    if not (spells := {name: s for name, s in listed.items() if name not in sheet.spells}):
        raise Refusal("The catalogue has no spell left to learn.")
    build, title = partial(LearningForm, viewer, key, spells), f"{character.name} learns a spell"
    return odds_dialog(request, viewer, build, title, "Learn it", "learn.html")
