from django.urls import include, path

from transfer.vaults.views import clashes, transfer

in_journal = [
    path("import/", transfer.bring, name="journal-import"),
    path("export/", transfer.export, name="journal-export"),
    path("clashes/", clashes.index, name="clashes"),
    path("clashes/<slug:key>/", clashes.settle, name="clash"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/journal/", include(in_journal))]
