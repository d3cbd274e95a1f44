"""Checks and powers."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.viewer import Viewer
from games.talishar.combat import castings
from games.talishar.forms import AttackForm, CheckForm, PowerForm
from play.access import playing
from play.views.moves import attack, odds_dialog
from rules.refusal import Refusal
from rules.talishar import arms


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    build = partial(CheckForm, viewer, character, table.present(viewer))
    title = f"{character.name} rolls"
    return odds_dialog(request, viewer, build, title, "Roll", "check.html", grid=True)


@member_view
def power(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    sheet, fighting = character.sheet, table.is_fighting(character)
    if fighting and request.GET.get("action") in {blow.action for blow in arms.attacks(sheet)}:
        return attack(request, viewer, key, AttackForm)
    if not (usable := castings(sheet, fighting=fighting)):
        raise Refusal(f"{character.name} has no such power.")
    others = table.fighting().seen_by(viewer) if fighting else table.present(viewer)
    build = partial(PowerForm, viewer, character, usable, targets=others, fighting=fighting)
    title = f"{character.name} uses a power"
    return odds_dialog(request, viewer, build, title, "Use it", "strike.html")
