from django.urls import include, path

from journal.views import home

urlpatterns = [
    path("", home.home, name="home"),
    path("", include("journal.history.urls")),
    path("", include("journal.archive.urls")),
]
