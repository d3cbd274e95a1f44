from django.urls import path

from characters.talislanta import views

urlpatterns = [
    path("create/", views.create, name="talislanta-create"),
    path("create/paper/", views.paper, name="talislanta-paper"),
    path("create/<slug:key>/", views.draft, name="talislanta-draft"),
]
