"""Hit points and rest."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.creation_forms import number_field
from common.forms import Form, posted, verb
from games.talislanta.forms import PointsForm
from games.talislanta.wounds import Rest, RuleOnDamage, Wound
from play.access import playing
from play.views import party
from play.views.moves import command_dialog
from rules.refusal import Refusal
from rules.talislanta.items import MAX_POINTS


@rm_view
def damage(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Other damage in place of what was suggested."""
    _, character = playing(viewer, key)
    if not (suggested := character.sheet.suggested_damage):
        raise Refusal(f"No damage to {character.name} is waiting for a ruling.")
    form = PointsForm(posted(request), initial={"points": suggested, "seen": suggested})
    form.fields["seen"] = forms.IntegerField(min_value=1, required=False, widget=forms.HiddenInput)
    lead = f"The suggestion is {suggested}, with armour already taken off."
    title = f"Damage to {character.name}"
    return command_dialog(
        request,
        viewer,
        form,
        lambda: RuleOnDamage(key, **form.cleaned_data),
        title,
        "Deal it",
        lead=lead,
    )


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = PointsForm(posted(request))
    command = partial(Wound, key, heal=verb(request) == "heal")
    if form.is_valid() and submit(request, viewer, form, command(**form.cleaned_data)):
        return done(request, viewer)
    template = "games/talislanta/wound.html"
    return dialog(request, viewer, form, character.name, template=template, character=character)


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    usual = "3 + CON" if viewer.campaign.house.rest == "constitution" else "0"
    form.fields["points"] = number_field("Hit points that each regains", MAX_POINTS)
    form.fields["points"].widget.attrs["placeholder"] = usual
    if viewer.campaign.house.rest != "constitution":
        form.fields["points"].help_text = "Nobody heals unless you give a number."
    return party.rest(request, viewer, form, Rest)
