from django.urls import include, path

from calendars import views

in_campaign = [
    path("calendar/", views.month, name="game-calendar"),
    path("calendar/pick/", views.pick, name="game-calendar-pick"),
    path("calendar/edit/", views.edit, name="game-calendar-edit"),
    path("calendar/timeline/", views.timeline, name="timeline"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
