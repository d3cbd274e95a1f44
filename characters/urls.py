from django.urls import URLPattern, URLResolver, include, path

from campaigns.command_views import button
from characters.creation import TakeBackConcept
from characters.spreadsheets import views as spreadsheets
from characters.views import catalogue, creating, editing, sheets

of_character = [
    path("", sheets.sheet, name="sheet"),
    path("history/", sheets.history, name="sheet-history"),
    path("xp/", sheets.xp_log, name="sheet-xp"),
    path("name/", editing.name, name="sheet-name"),
    path("notes/", editing.notes, name="sheet-notes"),
    path("rm-notes/", editing.notes, {"rms_own": True}, name="sheet-rm-notes"),
    path("players/", editing.holders, name="sheet-holders"),
    path("retire/", editing.retire, name="sheet-retire"),
    path("watch/", creating.watch, name="draft-watch"),
    path("discard/", editing.discard, name="sheet-discard"),
    path("edit/<slug:field>/", editing.edit, name="sheet-edit"),
    path("add/<slug:field>/", editing.add, name="sheet-add"),
]

in_campaign: list[URLPattern | URLResolver] = [
    path("characters/", sheets.roster, name="roster"),
    path("characters/<slug:key>/", include(of_character)),
    path("characters/<slug:character>/take-back/", button(TakeBackConcept), name="draft-take-back"),
    path("give/", catalogue.give, name="give"),
    path("catalogue/", catalogue.shelf, name="catalogue"),
    path("catalogue/<slug:kind>/", catalogue.shelf, name="catalogue"),
    path("catalogue/<slug:kind>/export/", spreadsheets.export, name="catalogue-export"),
    path("catalogue/<slug:kind>/upload/", spreadsheets.upload, name="catalogue-import"),
    path("catalogue/<slug:kind>/new/", catalogue.edit, name="item-new"),
    path("catalogue/<slug:kind>/<slug:key>/edit/", catalogue.edit, name="item-edit"),
]

urlpatterns = [
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
]
