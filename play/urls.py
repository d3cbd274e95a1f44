from django.urls import URLPattern, URLResolver, include, path

from campaigns.command_views import button
from play.calls import CancelCall
from play.chat import views
from play.chat.withdrawing import Withdraw
from play.companions import TakeBackCompanion
from play.effects import LiftEffect
from play.saved_rolls import RollSaved
from play.views import (
    abilities,
    calls,
    clock,
    companions,
    effects,
    log,
    saved_rolls,
    stat_blocks,
    table,
)

in_campaign: list[URLPattern | URLResolver] = [
    path("", table.table, name="table"),
    path("updates/", table.updates, name="updates"),
    path("older/", table.older, name="older"),
    path("say/", views.say, name="say"),
    path("say/preview/", views.preview, name="say-preview"),
    path("say/voices/", views.voices, name="say-voices"),
    path("entries/<slug:key>/edit/", views.correct, name="message-edit"),
    path("entries/<slug:key>/quote/", views.quote, name="message-quote"),
    path("entries/<slug:key>/links/<int:number>/", views.link, name="message-link"),
    path("entries/<slug:entry>/withdraw/", button(Withdraw), name="withdraw"),
    path("entries/<slug:key>/reveal/", log.reveal, name="reveal"),
    path("entries/<slug:key>/undo/", log.undo_entry, name="undo"),
    path("entries/<slug:key>/overrule/", log.overrule, name="overrule"),
    path("clock/", clock.clock, name="clock"),
    path("calls/new/", calls.call, name="call"),
    path("calls/<slug:key>/answer/", calls.answer, name="call-answer"),
    path("calls/<slug:call>/cancel/", button(CancelCall), name="call-cancel"),
    path("npcs/new/", companions.new_npc, name="npc-new"),
    path("companions/", companions.companions, name="companions"),
    path(
        "companions/<slug:character>/take-back/",
        button(TakeBackCompanion, undoable=True),
        name="companion-take-back",
    ),
    path("effects/", effects.lay, name="effects"),
    path("effects/usual/", effects.usual, name="effects-usual"),
    path("characters/<slug:character>/lift/", button(LiftEffect), name="effect-lift"),
    path("characters/<slug:key>/use/", abilities.use, name="use"),
    path("characters/<slug:key>/rolls/", saved_rolls.edit, name="saved-roll-edit"),
    path("characters/<slug:character>/rolls/roll/", button(RollSaved), name="saved-roll"),
    path("characters/<slug:key>/act/", stat_blocks.act, name="act"),
    path("characters/<slug:key>/stat-block/", stat_blocks.stat_block, name="stat-block"),
    path("catalogue/<slug:kind>/<slug:key>/read/", stat_blocks.item, name="item"),
    path("catalogue/creature/<slug:key>/act/", stat_blocks.act_as_copy, name="creature-act"),
    path("", include("play.combat.urls")),
    path("", include("play.consequences.urls")),
    path("", include("play.counters.urls")),
    path("", include("play.trade.urls")),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
