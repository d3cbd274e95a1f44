from django.urls import include, path

from talishar_site import views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("accounts/", include("accounts.urls")),
    path("", include("campaigns.urls")),
    path("", include("characters.urls")),
    path("", include("play.urls")),
    path("", include("journal.urls")),
    path("", include("rules.urls")),
]
