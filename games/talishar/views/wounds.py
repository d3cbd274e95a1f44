"""Damage and healing by hand, death, and rest."""

from collections.abc import Sequence

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, rm_view
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from common.forms import Form, posted, verb
from games.talishar import actions
from games.talishar.forms import WoundForm
from play.access import playing
from play.views import acts
from rules.clock import HOUR
from rules.talishar import rest as resting
from rules.talishar import wounds

FATES = {"dead": actions.confirm_death, "unconscious": actions.spare, "raised": actions.raise_dead}


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = WoundForm(posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            act = actions.heal if verb(request) == "heal" else actions.damage
            act(action, character, form.cleaned_data["attribute"], form.cleaned_data["levels"])
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        character.name,
        template="games/talishar/wound.html",
        character=character,
        vitals=wounds.vitals(character.sheet),
    )


@rm_view
@require_POST
def fate(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return acts.decide(request, viewer, key, FATES)


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    form.folded, form.fold_label = ("interrupted",), "It is interrupted"
    form.fields["interrupted"] = forms.IntegerField(
        label="After this many hours",
        min_value=1,
        max_value=resting.REST // HOUR - 1,
        required=False,
    )

    def sleep(action: Action, who: Sequence[Character]) -> Entry:
        if hours := form.cleaned_data["interrupted"]:
            return actions.interrupted_rest(action, who, hours)
        return actions.rest(action, who, until_healed=verb(request) == "until healed")

    lead = "Eight hours pass for everyone, and each lowered attribute rolls."
    return acts.rest(request, viewer, form, sleep, lead, "games/talishar/rest.html")
