from django.urls import include, path

from play.talishar.views import checks, combat, downtime, wounds

of_character = [
    path("check/", checks.check, name="talishar-check"),
    path("attack/", combat.attack, name="talishar-attack"),
    path("power/", combat.power, name="talishar-power"),
    path("wound/", wounds.wound, name="talishar-wound"),
    path("fate/", wounds.fate, name="talishar-fate"),
    path("train/", downtime.train, name="talishar-train"),
    path("course/", downtime.course, name="talishar-course"),
    path("course/abandon/", downtime.abandon, name="talishar-abandon"),
]

urlpatterns = [
    path("characters/<slug:key>/", include(of_character)),
    path("rest/", wounds.rest, name="talishar-rest"),
    path("coins/", downtime.coins, name="talishar-coins"),
    path("creature/", downtime.creature, name="talishar-creature"),
]
