from django.urls import include, path

from campaigns.command_views import button
from characters.views import creating
from games.talishar import reference, views
from games.talishar.creation import GrantReroll
from games.talishar.forms import AttackForm
from games.talishar.training import AbandonTraining
from games.talishar.wounds import DecideFate
from play.consequences.views import wound
from play.views import moves, party

of_character = [
    path("check/", views.check, name="talishar-check"),
    path("attack/", moves.attack_view(AttackForm), name="talishar-attack"),
    path("power/", views.power, name="talishar-power"),
    path("wound/", wound, name="talishar-wound"),
    path("train/", views.train, name="talishar-train"),
    path("course/", views.course, name="talishar-course"),
]
buttons = [
    path("fate/", button(DecideFate), name="talishar-fate"),
    path("course/abandon/", button(AbandonTraining, undoable=True), name="talishar-abandon"),
]

urlpatterns = [
    path("create/", creating.begin, name="talishar-create"),
    path("create/paper/", creating.paper, name="talishar-paper"),
    path("create/<slug:key>/", creating.one_page, name="talishar-draft"),
    path("create/<slug:character>/reroll/", button(GrantReroll), name="talishar-reroll"),
    path("characters/<slug:key>/", include(of_character)),
    path("characters/<slug:character>/", include(buttons)),
    path("rest/", views.rest, name="talishar-rest"),
    path("xp/", views.award, name="talishar-xp"),
    path("coins/", party.coins, name="talishar-coins"),
    path("creature/", views.creature, name="talishar-creature"),
]

public = [path("odds/", reference.odds, name="talishar-odds")]
