from django.urls import include, path

from campaigns.command_views import button
from journal.editing import TickStep
from journal.history import views as history_views
from journal.pages import PinPage
from journal.play_commands import ReadAloud, RollDice, RollTable
from journal.properties import views as properties
from journal.search.views import search
from journal.views import (
    counters,
    editing,
    folders,
    handouts,
    images,
    pages,
    reminders,
    revisions,
    table,
    written_rules,
)

in_campaign = [
    path("journal/", pages.index, name="journal"),
    path("journal/new/", editing.edit, name="page-new"),
    path("journal/preview/", editing.preview, name="page-preview"),
    path("journal/links/", editing.offer, name="page-links"),
    path("journal/deleted/", pages.deleted, name="journal-deleted"),
    path("journal/table/", properties.table, name="journal-table"),
    path("properties/", properties.index, name="properties"),
    path("properties/new/", properties.define, name="property-new"),
    path("properties/<slug:key>/", properties.define, name="property-edit"),
    path("journal/reveal/", folders.reveal, name="folder-reveal"),
    path("journal/folder/hide/", folders.hide, name="folder-hide"),
    path("journal/folder/rename/", folders.rename, name="folder-rename"),
    path("journal/folder/delete/", folders.delete, name="folder-delete"),
    path("journal/<slug:key>/", pages.read, name="page"),
    path("journal/<slug:key>/edit/", editing.edit, name="page-edit"),
    path("journal/<slug:key>/properties/", properties.fill_in, name="page-properties"),
    path("journal/<slug:key>/sheet/", properties.choose_sheet, name="page-sheet"),
    path("journal/<slug:key>/delete/", editing.delete, name="page-delete"),
    path("journal/<slug:key>/undelete/", editing.undelete, name="page-undelete"),
    path("journal/<slug:key>/steps/", table.tap, {"kind": TickStep}, name="page-tick"),
    path("journal/<slug:key>/revisions/", revisions.compare, name="page-revisions"),
    path("journal/<slug:key>/revisions/<slug:which>/", revisions.compare, name="page-revision"),
    path(
        "journal/<slug:key>/revisions/<slug:which>/restore/", revisions.restore, name="page-restore"
    ),
    path("journal/<slug:key>/show/", handouts.show, name="page-show"),
    path("journal/<slug:key>/beside/", table.beside, name="page-beside"),
    path("journal/<slug:key>/pin/", button(PinPage), name="page-pin"),
    path("journal/<slug:key>/dice/", table.tap, {"kind": RollDice}, name="page-dice"),
    path("journal/<slug:key>/table/", table.tap, {"kind": RollTable}, name="page-table"),
    path("journal/<slug:key>/aloud/", table.tap, {"kind": ReadAloud}, name="page-aloud"),
    path("journal/<slug:key>/counters/new/", counters.add, name="page-counter-new"),
    path("counters/new/", counters.add, name="counter-new"),
    path("counters/<slug:key>/", counters.move, name="counter-move"),
    path("counters/<slug:key>/edit/", counters.edit, name="counter-edit"),
    path("reminders/", reminders.index, name="reminders"),
    path("reminders/<slug:key>/strike/", reminders.strike, name="reminder-strike"),
    path("house-rules/written/", written_rules.edit, name="written-rules"),
    path("handouts/", handouts.choose, name="handouts"),
    path("handouts/<slug:key>/", handouts.handout, name="handout"),
    path("handouts/<slug:key>/text/", handouts.handout, {"glimpse": True}, name="handout-glimpse"),
    path("characters/<slug:key>/profile/", pages.profile, name="profile"),
    path("characters/<slug:key>/page/", properties.their_page, name="persons-page"),
    path("characters/<slug:key>/portrait/", images.portrait, name="portrait"),
    path("catalogue/creature/<slug:key>/picture/", images.creature, name="creature-picture"),
    path("images/new/", images.upload, name="image-new"),
    path("images/<slug:key>.webp", images.serve, name="image"),
    path("images/<slug:key>.pdf", images.serve, name="pdf"),
    path("history/", history_views.history, name="history"),
    path("history.<slug:extension>", history_views.export, name="history-export"),
    path("entries/<slug:key>/", history_views.entry, name="entry"),
    path("luck/", history_views.luck, name="luck"),
    path("search/", search, name="search"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/", include(in_campaign))]
