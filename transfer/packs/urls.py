from django.urls import include, path

from campaigns.command_views import button
from transfer.packs.recipes import ForgetRecipe
from transfer.packs.views import importing, packing, starters

in_packs = [
    path("", packing.index, name="packs"),
    path("new/", packing.edit, name="pack-new"),
    path("copy/", packing.copy, name="pack-copy"),
    path("import/", importing.bring, name="pack-import"),
    path("starters/remove/", starters.remove, name="starters-remove"),
    path("imports/<slug:key>/take-back/", importing.take_back, name="pack-take-back"),
    path("<slug:key>/", packing.edit, name="pack-edit"),
    path("<slug:key>/download/", packing.download, name="pack-export"),
    path("<slug:key>/forget/", button(ForgetRecipe), name="pack-forget"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/packs/", include(in_packs))]
