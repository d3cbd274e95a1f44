from django.urls import include, path

from campaigns.views import join, materials, members, reference, settings

in_campaign = [
    path("members/", members.members, name="members"),
    path("members/invitation/", members.invitation, name="invitation"),
    path("members/<slug:key>/role/", members.role, name="member-role"),
    path("members/<slug:key>/remove/", members.remove, name="member-remove"),
    path("members/<slug:key>/free/", members.free_seat, name="member-free"),
    path("duplicate/<slug:material>/", materials.duplicate, name="duplicate"),
    path("delete/<slug:material>/", materials.tidy, {"to": "deleted"}, name="delete-many"),
    path("hide/<slug:material>/", materials.tidy, {"to": "hidden"}, name="hide-many"),
    path("house-rules/", settings.house_rules, name="house-rules"),
    path("settings/", settings.settings, name="settings"),
    path("settings/archive/", settings.archive, name="campaign-archive"),
    path("settings/delete/", settings.delete, name="campaign-delete"),
]

urlpatterns = [
    path("rules/", reference.index, name="rules"),
    path("rules/<slug:game>/", reference.reference, name="reference"),
    path("rules/<slug:game>/terms/", reference.terms, name="terms"),
    path("join/<slug:token>/", join.join, name="join"),
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
]
