from django.urls import include, path

from journal.history import views

in_campaign = [
    path("history/", views.history, name="history"),
    path("history.<slug:extension>", views.export, name="history-export"),
    path("entries/<slug:key>/", views.entry, name="entry"),
    path("luck/", views.luck, name="luck"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
