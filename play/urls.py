from django.urls import URLPattern, URLResolver, include, path

from play.chat import views
from play.combat.views import combatants, fights, rounds
from play.trade import shop_views
from play.trade import views as trade
from play.views import calls, clock, effects, log, table

of_fight = [
    path("", fights.fight, name="fight"),
    path("rename/", fights.rename, name="fight-rename"),
    path("forecast/", fights.forecast, name="fight-forecast"),
    path("add/", fights.reinforce, name="fight-add"),
    path("start/", fights.start, name="fight-start"),
    path("pause/", fights.pause, name="fight-pause"),
    path("end/", fights.end, name="fight-end"),
    path("discard/", fights.discard, name="fight-discard"),
    path("combatants/<slug:who>/", combatants.edit, name="combatant"),
    path("combatants/<slug:who>/declare/", combatants.declare, name="combatant-declare"),
    path("combatants/<slug:who>/move/", combatants.move, name="combatant-move"),
    path("combatants/<slug:who>/remove/", combatants.remove, name="combatant-remove"),
]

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
    path("entries/<slug:key>/withdraw/", log.withdraw, name="withdraw"),
    path("entries/<slug:key>/reveal/", log.reveal, name="reveal"),
    path("entries/<slug:key>/undo/", log.undo_entry, name="undo"),
    path("entries/<slug:key>/overrule/", log.overrule, name="overrule"),
    path("clock/", clock.clock, name="clock"),
    path("calls/new/", calls.call, name="call"),
    path("calls/<slug:key>/answer/", calls.answer, name="call-answer"),
    path("calls/<slug:key>/cancel/", calls.cancel, name="call-cancel"),
    path("fights/", fights.index, name="fights"),
    path("fights/new/", fights.new, name="fight-new"),
    path("fights/<slug:key>/", include(of_fight)),
    path("round/new/", rounds.new_round, name="round-new"),
    path("round/creatures/", rounds.creatures_act, name="round-creatures"),
    path("characters/<slug:key>/end-turn/", rounds.end_turn, name="end-turn"),
    path("characters/<slug:key>/flee/", rounds.flee, name="flee"),
    path("effects/", effects.lay, name="effects"),
    path("effects/usual/", effects.usual, name="effects-usual"),
    path("characters/<slug:key>/lift/", effects.lift, name="effect-lift"),
    path("characters/<slug:key>/use/", effects.use, name="use"),
    path("characters/<slug:key>/hand-over/", trade.hand_over, name="hand-over"),
    path("stash/", trade.contents, name="stash"),
    path("stash/take/", trade.take, name="stash-take"),
    path("loot/<slug:key>/", trade.loot, name="loot"),
    path("shops/", shop_views.index, name="shops"),
    path("shops/<slug:key>/", shop_views.browse, name="shop"),
    path("shops/<slug:key>/edit/", shop_views.edit, name="shop-edit"),
    path("shops/<slug:key>/door/", shop_views.door, name="shop-door"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
