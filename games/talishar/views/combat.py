"""Attacks and powers."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.viewer import Viewer
from common.forms import previewed
from games.talishar.combat import castings
from games.talishar.forms import AttackForm, PowerForm
from play.access import playing
from play.views import moves
from rules.refusal import Refusal
from rules.talishar import arms


@member_view
def attack(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return moves.attack(request, viewer, key, AttackForm)


@member_view
def power(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    sheet, fighting = character.sheet, table.is_fighting(character)
    if fighting and request.GET.get("action") in {blow.action for blow in arms.attacks(sheet)}:
        return moves.attack(request, viewer, key, AttackForm)
    if not (usable := castings(sheet, fighting=fighting)):
        raise Refusal(f"{character.name} has no such power.")
    others = table.fighting().seen_by(viewer) if fighting else table.present(viewer)
    build = partial(PowerForm, viewer, character, usable, others, fighting=fighting)
    title = f"{character.name} uses a power"
    return moves.aim(request, viewer, previewed(request, build), title, "Use it")
