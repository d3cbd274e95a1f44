from django.urls import path

from campaigns.command_views import button
from play.combat.combatants import EditCombatant, MoveCombatant, RemoveCombatant
from play.combat.fights import PauseFight
from play.combat.rounds import CreaturesAct, EndTurn, NewRound
from play.combat.views import combatants, fights

COMBATANT = "fights/<slug:fight>/combatants/<slug:who>/"

urlpatterns = [
    path("fights/", fights.index, name="fights"),
    path("fights/new/", fights.new, name="fight-new"),
    path("fights/<slug:key>/", fights.fight, name="fight"),
    path("fights/<slug:key>/rename/", fights.rename, name="fight-rename"),
    path("fights/<slug:key>/forecast/", fights.forecast, name="fight-forecast"),
    path("fights/<slug:key>/add/", fights.reinforce, name="fight-add"),
    path("fights/<slug:key>/start/", fights.start, name="fight-start"),
    path("fights/<slug:fight>/pause/", button(PauseFight), name="fight-pause"),
    path("fights/<slug:key>/end/", fights.end, name="fight-end"),
    path("fights/<slug:key>/discard/", fights.discard, name="fight-discard"),
    path(COMBATANT, combatants.edit, name="combatant"),
    path(COMBATANT + "declare/", button(EditCombatant), name="combatant-declare"),
    path(COMBATANT + "move/", button(MoveCombatant), name="combatant-move"),
    path(COMBATANT + "remove/", button(RemoveCombatant, undoable=True), name="combatant-remove"),
    path("round/new/", button(NewRound), name="round-new"),
    path("round/creatures/", button(CreaturesAct), name="round-creatures"),
    path("characters/<slug:character>/end-turn/", button(EndTurn), name="end-turn"),
    path("characters/<slug:key>/flee/", combatants.flee, name="flee"),
]
