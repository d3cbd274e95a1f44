"""Damage and healing by hand, death, and rest."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, rm_view
from campaigns.forms import Form, posted, verb
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from play import clock
from play.access import playing
from play.forms import party_field
from play.table import Table
from play.talishar.forms import WoundForm
from rules.clock import HOUR
from rules.refusal import Refusal
from rules.talishar import rest as resting
from rules.talishar import wounds

FATES = {"dead": wounds.confirm_death, "unconscious": wounds.spare, "raised": wounds.raise_dead}


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form = WoundForm(posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            rule = wounds.heal if verb(request) == "heal" else wounds.damage
            outcome = rule(
                character.actor(), form.cleaned_data["attribute"], form.cleaned_data["levels"]
            )
            table.record(action, "wound", outcome, character)
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        character.name,
        template="play/talishar/wound.html",
        character=character,
        vitals=wounds.vitals(character.sheet),
    )


@rm_view
@require_POST
def fate(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    if (rule := FATES.get(request.POST.get("ruling", ""))) is None:
        raise Refusal("Rule them dead, unconscious or raised.")
    with acting(request, viewer) as action:
        table.record(action, "death", rule(character.actor()), character)
    return done(request, viewer)


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    table = Table(viewer.campaign)
    form = Form(posted(request))
    form.folded, form.fold_label = ("interrupted",), "It is interrupted"
    form.fields["who"] = party_field(table, "Who rests", table.present(viewer))
    form.fields["interrupted"] = forms.IntegerField(
        label="After this many hours",
        min_value=1,
        max_value=resting.REST // HOUR - 1,
        required=False,
    )
    if form.is_valid():
        with acting(request, viewer, form) as action:
            who = form.cleaned_data["who"]
            actors = [table.actor(character) for character in who]
            clock.insist_peace(action)
            if hours := form.cleaned_data["interrupted"]:
                outcome = resting.interrupted(actors, hours)
            elif verb(request) == "until healed":
                outcome = resting.rest_until_healed(action.referee, actors)
            else:
                outcome = resting.rest(action.referee, actors)
            clock.log_rest(action, outcome, who)
            return done(request, viewer)
    lead = "Eight hours pass for everyone, and each lowered attribute rolls."
    return dialog(request, viewer, form, "Rest", template="play/talishar/rest.html", lead=lead)
