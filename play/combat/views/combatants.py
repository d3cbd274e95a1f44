"""Views for editing a combatant, and for fleeing."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import Form, posted
from play.access import combatant_of, playing
from play.combat.combatants import EditCombatant, Flee
from play.combat.forms import CombatantForm


@member_view
def edit(request: HttpRequest, viewer: Viewer, fight: str, who: str) -> HttpResponse:
    lineup, character = combatant_of(viewer, fight, who)
    form = CombatantForm(viewer, character.sheet, lineup.fight.combatants[who], posted(request))
    if form.is_valid() and submit(request, viewer, form, EditCombatant(fight, who, **form.changes)):
        return done(request, viewer)
    context: dict[str, Any] = {"character": character, "encounter": lineup.encounter}
    return dialog(request, viewer, form, character.name, "Save", "play/combatant.html", **context)


@member_view
def flee(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = Form(posted(request))
    if form.is_valid() and submit(request, viewer, form, Flee(key)):
        return done(request, viewer)
    referee = viewer.campaign.system.referee
    lead = f"It takes the turn, and leaves the fight. Only the {referee} can bring them back."
    return dialog(request, viewer, form, f"{character.name} flees", "Flee", lead=lead)
