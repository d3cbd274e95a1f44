from django.urls import path

from characters.talishar import views

urlpatterns = [
    path("create/", views.create, name="talishar-create"),
    path("create/paper/", views.paper, name="talishar-paper"),
    path("create/<slug:key>/", views.draft, name="talishar-draft"),
    path("create/<slug:key>/reroll/", views.reroll, name="talishar-reroll"),
]
