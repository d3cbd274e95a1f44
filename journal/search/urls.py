from django.urls import path

from journal.search import views

urlpatterns = [path("campaigns/<int:campaign_id>/search/", views.search, name="search")]
