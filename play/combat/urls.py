from django.urls import path

from campaigns.command_views import button
from play.combat import views
from play.combat.combatants import EditCombatant, MoveCombatant, RemoveCombatant
from play.combat.fights import PauseFight
from play.combat.rounds import CreaturesAct, EndTurn, NewRound, PlayRoutine

COMBATANT = "fights/<slug:fight>/combatants/<slug:who>/"

urlpatterns = [
    path("fights/", views.index, name="fights"),
    path("fights/new/", views.new, name="fight-new"),
    path("fights/<slug:key>/", views.fight, name="fight"),
    path("fights/<slug:key>/rename/", views.rename, name="fight-rename"),
    path("fights/<slug:key>/forecast/", views.forecast, name="fight-forecast"),
    path("fights/<slug:key>/add/", views.reinforce, name="fight-add"),
    path("fights/<slug:key>/start/", views.start, name="fight-start"),
    path("fights/<slug:key>/again/", views.again, name="fight-again"),
    path("fights/<slug:fight>/pause/", button(PauseFight), name="fight-pause"),
    path("fights/<slug:key>/end/", views.end, name="fight-end"),
    path("fights/<slug:key>/discard/", views.discard, name="fight-discard"),
    path(COMBATANT, views.combatant, name="combatant"),
    path(COMBATANT + "declare/", button(EditCombatant), name="combatant-declare"),
    path(COMBATANT + "move/", button(MoveCombatant), name="combatant-move"),
    path(COMBATANT + "remove/", button(RemoveCombatant, undoable=True), name="combatant-remove"),
    path("round/new/", button(NewRound), name="round-new"),
    path("round/creatures/", button(CreaturesAct), name="round-creatures"),
    path("characters/<slug:character>/end-turn/", button(EndTurn), name="end-turn"),
    path("characters/<slug:character>/routine/", button(PlayRoutine), name="play-routine"),
    path("characters/<slug:key>/flee/", views.flee, name="flee"),
]
