from django.urls import include, path

from transfer.vaults import views

in_journal = [
    path("import/", views.bring, name="journal-import"),
    path("export/", views.export, name="journal-export"),
    path("clashes/", views.list_clashes, name="clashes"),
    path("clashes/<slug:key>/", views.settle, name="clash"),
]

urlpatterns = [path("campaigns/<int:campaign_id>/journal/", include(in_journal))]
