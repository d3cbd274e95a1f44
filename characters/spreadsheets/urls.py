from django.urls import path

from characters.spreadsheets import views

urlpatterns = [
    path("catalogue/<slug:kind>/export/", views.export, name="catalogue-export"),
    path("catalogue/<slug:kind>/upload/", views.upload, name="catalogue-import"),
]
