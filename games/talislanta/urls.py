from django.urls import include, path

from campaigns.command_views import button
from characters.views import creating
from games.talislanta.forms import AttackForm
from games.talislanta.views import checks, experience, wounds
from games.talislanta.wounds import Decide
from play.views import moves, party

of_character = [
    path("check/", checks.check, name="talislanta-check"),
    path("attack/", moves.attack_view(AttackForm), name="talislanta-attack"),
    path("cast/", checks.cast, name="talislanta-cast"),
    path("damage/", wounds.damage, name="talislanta-damage"),
    path("wound/", wounds.wound, name="talislanta-wound"),
    path("improve/", experience.improve, name="talislanta-improve"),
    path("learn/", experience.learn, name="talislanta-learn"),
    path("abandon/", experience.abandon, name="talislanta-abandon"),
]

urlpatterns = [
    path("create/", creating.begin, name="talislanta-create"),
    path("create/paper/", creating.paper, name="talislanta-paper"),
    path("create/<slug:key>/", creating.one_page, name="talislanta-draft"),
    path("characters/<slug:key>/", include(of_character)),
    path("characters/<slug:character>/ruling/", button(Decide), name="talislanta-ruling"),
    path("intents/<slug:key>/", checks.terms, name="talislanta-terms"),
    path("rest/", wounds.rest, name="talislanta-rest"),
    path("xp/", experience.award, name="talislanta-xp"),
    path("coins/", party.coins, name="talislanta-coins"),
]
