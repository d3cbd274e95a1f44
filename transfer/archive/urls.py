from django.urls import include, path

from transfer.archive import views

in_campaign = [
    path("export/", views.campaign_export, name="campaign-export"),
    path("characters/<slug:key>/export/", views.character_export, name="character-export"),
    path("import-character/", views.character_import, name="character-import"),
]

urlpatterns = [
    path("campaigns/import/", views.campaign_import, name="campaign-import"),
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
]
