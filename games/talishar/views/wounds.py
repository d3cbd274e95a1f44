"""Damage and healing by hand, and rest."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import rm_view
from campaigns.viewer import Viewer
from common.forms import Form, posted, verb
from games.talishar.forms import WoundForm
from games.talishar.wounds import LONGEST_INTERRUPTED, Rest, Wound
from play.access import playing
from play.views import party
from play.views.moves import command_dialog
from rules.talishar import wounds


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = WoundForm(posted(request))
    return command_dialog(
        request,
        viewer,
        form,
        lambda: Wound(key, heal=verb(request) == "heal", **form.cleaned_data),
        character.name,
        template="games/talishar/wound.html",
        character=character,
        vitals=wounds.vitals(character.sheet),
    )


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    form.folded, form.fold_label = ("interrupted",), "It is interrupted"
    form.fields["interrupted"] = forms.IntegerField(
        label="After this many hours", min_value=1, max_value=LONGEST_INTERRUPTED, required=False
    )
    command = partial(Rest, until_healed=verb(request) == "until healed")
    lead = "Eight hours pass for everyone, and each lowered attribute rolls."
    return party.rest(request, viewer, form, command, lead, "games/talishar/rest.html")
