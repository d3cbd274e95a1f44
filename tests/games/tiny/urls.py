from django.urls import path

from characters.views import creating
from play.views.moves import attack_view
from tests.games.tiny import views
from tests.games.tiny.forms import AttackForm

urlpatterns = [
    path("create/", creating.begin, name="tiny-create"),
    path("create/paper/", creating.paper, name="tiny-paper"),
    path("create/<slug:key>/", views.draft, name="tiny-draft"),
    path("characters/<slug:key>/attack/", attack_view(AttackForm), name="tiny-attack"),
    path("characters/<slug:key>/wound/", views.wound, name="tiny-wound"),
]
