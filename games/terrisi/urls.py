from django.urls import include, path

from campaigns.command_views import button
from characters.views import creating
from games.terrisi.creation import RuleOnDraft
from games.terrisi.views import checks, combat, creation, fate, money

of_character = [
    path("check/", checks.check, name="terrisi-check"),
    path("cast/", checks.cast, name="terrisi-cast"),
    path("learn/", checks.learn, name="terrisi-learn"),
    path("attack/", combat.attack, name="terrisi-attack"),
    path("hit/", combat.hit, name="terrisi-hit"),
    path("hit/dice/", combat.hits_by_dice, name="terrisi-hit-dice"),
    path("wound/", combat.wound, name="terrisi-wound"),
    path("body/", combat.body, name="terrisi-body"),
    path("ruling/", combat.ruling, name="terrisi-ruling"),
    path("curse/", fate.curse, name="terrisi-curse"),
    path("fate/roll/", fate.roll, name="terrisi-fate-roll"),
    path("fate/offer/", fate.offer, name="terrisi-fate-offer"),
    path("fate/demon/", fate.demon_spawn, name="terrisi-demon"),
    path("buy/", money.buy, name="terrisi-buy"),
    path("pay/", money.pay, name="terrisi-pay"),
]

urlpatterns = [
    path("create/", creating.begin, name="terrisi-create"),
    path("create/paper/", creating.paper, name="terrisi-paper"),
    path("create/<slug:key>/", creation.draft, name="terrisi-draft"),
    path("create/<slug:character>/ruling/", button(RuleOnDraft), name="terrisi-draft-ruling"),
    path("create/<slug:key>/<slug:slug>/", creation.draft, name="terrisi-draft"),
    path("characters/<slug:key>/", include(of_character)),
    path("rest/", combat.rest, name="terrisi-rest"),
    path("deed/", fate.deed, name="terrisi-deed"),
    path("xp/", fate.award, name="terrisi-xp"),
    path("coins/", money.coins, name="terrisi-coins"),
]
