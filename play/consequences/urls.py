from django.urls import path

from campaigns.command_views import button
from play.consequences import views
from play.consequences.commands import SpringHazard

urlpatterns = [
    path("harm/", views.harm, name="harm"),
    path("entries/<slug:key>/apply/", views.apply, name="apply"),
    path("hazards/", views.hazards, name="hazards"),
    path("hazards/<slug:key>/", views.spring, name="hazard"),
    path("hazards/<slug:hazard>/spring/", button(SpringHazard), name="hazard-spring"),
]
