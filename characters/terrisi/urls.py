from django.urls import path

from characters.terrisi import views

urlpatterns = [
    path("create/", views.create, name="terrisi-create"),
    path("create/paper/", views.paper, name="terrisi-paper"),
    path("create/<slug:key>/", views.draft, name="terrisi-draft"),
    path("create/<slug:key>/ruling/", views.rule, name="terrisi-draft-ruling"),
    path("create/<slug:key>/<slug:slug>/", views.draft, name="terrisi-draft"),
]
