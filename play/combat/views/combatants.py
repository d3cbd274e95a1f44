"""One combatant's place in a fight."""

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.game import GAMES
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import posted
from play.access import lineup_of
from play.combat import combatants
from play.combat.lineup import Lineup
from play.forms import CombatantForm


@member_view
def edit(request: HttpRequest, viewer: Viewer, key: str, who: str) -> HttpResponse:
    lineup, character = _combatant(viewer, key, who)
    game, house = GAMES[viewer.campaign.game], viewer.campaign.house
    combatant = lineup.fight.combatants[who]
    form = CombatantForm(
        game.actions(house, character.sheet),
        is_rm=viewer.is_rm,
        data=posted(request),
        initial={
            "action": game.declared(house, character.sheet, combatant.action),
            "conditions": combatant.conditions,
            "side": combatant.side,
            "hidden": combatant.hidden,
        },
    )
    if form.is_valid():
        with acting(request, viewer, form) as action:
            changes = form.changes
            # Hiding comes first, so that the rest is not announced.
            if "hidden" in changes:
                combatants.set_hidden(action, lineup, who, hidden=changes["hidden"])
            if changes.get("action"):
                combatants.declare(action, lineup, who, changes["action"])
            if "conditions" in changes:
                combatants.mark(action, lineup, who, changes["conditions"])
            if "side" in changes:
                combatants.set_side(action, lineup, who, changes["side"])
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        character.name,
        "Save",
        "play/combatant.html",
        character=character,
        encounter=lineup.encounter,
    )


@member_view
@require_POST
def declare(request: HttpRequest, viewer: Viewer, key: str, who: str) -> HttpResponse:
    lineup, character = _combatant(viewer, key, who)
    offered = GAMES[viewer.campaign.game].actions(viewer.campaign.house, character.sheet)
    declared = request.POST.get("action", "")
    with acting(request, viewer) as action:
        combatants.declare(action, lineup, who, declared if declared in offered else "")
    return done(request, viewer)


@rm_view
@require_POST
def move(request: HttpRequest, viewer: Viewer, key: str, who: str) -> HttpResponse:
    lineup, _ = _combatant(viewer, key, who)
    places = {"earlier": -1, "later": 1}.get(request.POST.get("to", ""), len(lineup.characters))
    with acting(request, viewer) as action:
        combatants.move(action, lineup, who, places)
    return done(request, viewer)


@rm_view
@require_POST
def remove(request: HttpRequest, viewer: Viewer, key: str, who: str) -> HttpResponse:
    lineup, _ = _combatant(viewer, key, who)
    with acting(request, viewer) as action:
        combatants.remove(action, lineup, who)
    return undoable(request, action)


def _combatant(viewer: Viewer, key: str, who: str) -> tuple[Lineup, Character]:
    lineup = lineup_of(viewer, key)
    character = lineup.characters.get(who)
    if character is None or not character.is_held_by(viewer):
        raise Http404
    return lineup, character
