from django.urls import path

from rules.views import reference, talishar

urlpatterns = [
    path("rules/", reference.index, name="rules"),
    path("rules/<slug:game>/", reference.reference, name="reference"),
    path("rules/talishar/odds/", talishar.odds, name="talishar-odds"),
]
