from django.urls import include, path

from campaigns.command_views import button
from characters.views import creating
from games.talislanta import views
from games.talislanta.forms import AttackForm
from games.talislanta.wounds import Decide
from play.consequences.views import wound
from play.views import moves, party

of_character = [
    path("check/", views.check, name="talislanta-check"),
    path("attack/", moves.attack_view(AttackForm), name="talislanta-attack"),
    path("cast/", views.cast, name="talislanta-cast"),
    path("damage/", views.damage, name="talislanta-damage"),
    path("wound/", wound, name="talislanta-wound"),
    path("improve/", views.improve, name="talislanta-improve"),
    path("learn/", views.learn, name="talislanta-learn"),
    path("abandon/", views.abandon, name="talislanta-abandon"),
]

urlpatterns = [
    path("create/", creating.begin, name="talislanta-create"),
    path("create/paper/", creating.paper, name="talislanta-paper"),
    path("create/<slug:key>/", creating.one_page, name="talislanta-draft"),
    path("characters/<slug:key>/", include(of_character)),
    path("characters/<slug:character>/ruling/", button(Decide), name="talislanta-ruling"),
    path("intents/<slug:key>/", views.terms, name="talislanta-terms"),
    path("rest/", views.rest, name="talislanta-rest"),
    path("xp/", views.award, name="talislanta-xp"),
    path("coins/", party.coins, name="talislanta-coins"),
]
