"""Each of these names the state that its sender saw, so that a second press does nothing."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from common.forms import Form, posted
from play.access import playing
from play.combat import combatants, rounds
from play.combat.lineup import Lineup
from play.table import TableState


@rm_view
@require_POST
def new_round(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _advance(request, viewer, rounds.new_round)


@rm_view
@require_POST
def creatures_act(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _advance(request, viewer, rounds.creatures_act)


@member_view
@require_POST
def end_turn(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup = playing(viewer, key)[0].fighting()
    if lineup.current() == key:
        with acting(request, viewer) as action:
            rounds.end_turn(action, lineup, key)
    return done(request, viewer)


@member_view
def flee(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form = Form(posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            combatants.flee(action, table.fighting(), character)
            return done(request, viewer)
    referee = viewer.campaign.system.referee
    lead = f"It takes the turn, and leaves the fight. Only the {referee} can bring them back."
    return dialog(request, viewer, form, f"{character.name} flees", "Flee", lead=lead)


def _advance(
    request: HttpRequest, viewer: Viewer, step: Callable[[Action, Lineup], object]
) -> HttpResponse:
    lineup = TableState.of(viewer.campaign).fighting()
    turns = str(lineup.fight.turns)
    if request.POST.get("turns", turns) == turns:
        with acting(request, viewer) as action:
            step(action, lineup)
    return done(request, viewer)
