from django.urls import include, path

from campaigns.command_views import button
from characters.views import creating
from games.terrisi import creation_views, views
from games.terrisi.combat import PlaceHitsByDice
from games.terrisi.creation import RuleOnDraft
from games.terrisi.fate import OfferFateRoll
from games.terrisi.forms import AttackForm
from games.terrisi.spells import AllowSpells
from games.terrisi.wounds import Decide
from play.trade.views import open_shops
from play.views import moves

of_character = [
    path("check/", views.check, name="terrisi-check"),
    path("cast/", views.cast, name="terrisi-cast"),
    path("learn/", views.learn, name="terrisi-learn"),
    path("attack/", moves.attack_view(AttackForm), name="terrisi-attack"),
    path("hit/", views.hit, name="terrisi-hit"),
    path("wound/", views.wound, name="terrisi-wound"),
    path("body/", views.body, name="terrisi-body"),
    path("curse/", views.curse, name="terrisi-curse"),
    path("fate/roll/", views.roll, name="terrisi-fate-roll"),
    path("buy/", open_shops, name="terrisi-buy"),
    path("pay/", views.pay, name="terrisi-pay"),
]
buttons = [
    path("hit/dice/", button(PlaceHitsByDice), name="terrisi-hit-dice"),
    path("ruling/", button(Decide), name="terrisi-ruling"),
    path("spells/allow/", button(AllowSpells), name="terrisi-allow-spells"),
    path("fate/offer/", button(OfferFateRoll), name="terrisi-fate-offer"),
]

urlpatterns = [
    path("create/", creating.begin, name="terrisi-create"),
    path("create/paper/", creating.paper, name="terrisi-paper"),
    path("create/<slug:key>/", creation_views.draft, name="terrisi-draft"),
    path("create/<slug:character>/ruling/", button(RuleOnDraft), name="terrisi-draft-ruling"),
    path("create/<slug:key>/<slug:slug>/", creation_views.draft, name="terrisi-draft"),
    path("characters/<slug:key>/", include(of_character)),
    path("characters/<slug:character>/", include(buttons)),
    path("rest/", views.rest, name="terrisi-rest"),
    path("deed/", views.deed, name="terrisi-deed"),
    path("xp/", views.award, name="terrisi-xp"),
    path("coins/", views.coins, name="terrisi-coins"),
]
