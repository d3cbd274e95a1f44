from django.urls import path

from play.counters import views

urlpatterns = [
    path("characters/<slug:key>/counter/", views.sheet_counter, name="sheet-counter"),
]
