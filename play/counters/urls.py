from django.urls import path

from campaigns.command_views import button
from play.counters import views
from play.counters.challenges import PauseChallenge, PutAwayChallenge, ScoreChallenge

urlpatterns = [
    path("characters/<slug:key>/counter/", views.sheet_counter, name="sheet-counter"),
    path("challenges/new/", views.start_challenge, name="challenge-new"),
    path("challenges/<slug:key>/edit/", views.edit_challenge, name="challenge-edit"),
    path("challenges/<slug:key>/pause/", button(PauseChallenge), name="challenge-pause"),
    path("challenges/<slug:key>/score/", button(ScoreChallenge), name="challenge-score"),
    path("challenges/<slug:key>/put-away/", button(PutAwayChallenge), name="challenge-put-away"),
]
