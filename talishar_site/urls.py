from django.urls import include, path

from talishar_site import errors, views

urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("campaigns/sample/", views.sample, name="sample"),
    path("accounts/", include("accounts.urls")),
    path("", include("campaigns.urls")),
    path("", include("characters.urls")),
    path("", include("play.urls")),
    path("", include("journal.urls")),
    path("", include("rules.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
