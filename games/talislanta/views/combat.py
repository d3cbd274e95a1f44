"""Attacks, hit points and rest."""

from collections.abc import Callable, Sequence
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST
from msgspec import structs

from campaigns.access import acting, member_view, rm_view
from campaigns.game import Prospect
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.creation_forms import number_field
from characters.models import Character
from common.forms import Form, posted, verb
from games.talislanta import actions
from games.talislanta.forms import AttackForm, PointsForm
from games.talislanta.game import odds
from play.access import playing
from play.views import acts
from rules.refusal import Refusal
from rules.talislanta import combat, rolls
from rules.talislanta.items import MAX_POINTS

RULINGS: dict[str, Callable[[Action, Character], Entry]] = {
    "accept": actions.rule_on_damage,
    "dead": actions.declare_dead,
    "revived": actions.revive,
}


@member_view
def attack(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return acts.attack(request, viewer, key, AttackForm, _strike, _odds)


@rm_view
def damage(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Other damage in place of what was suggested."""
    _, character = playing(viewer, key)
    if not (suggested := character.sheet.suggested_damage):
        raise Refusal(f"No damage to {character.name} is waiting for a ruling.")
    form = PointsForm(posted(request), initial={"points": suggested, "seen": suggested})
    form.fields["seen"] = forms.IntegerField(min_value=1, required=False, widget=forms.HiddenInput)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            actions.rule_on_damage(action, character, **form.cleaned_data)
            return done(request, viewer)
    lead = f"The suggestion is {suggested}, with armour already taken off."
    return dialog(request, viewer, form, f"Damage to {character.name}", "Deal it", lead=lead)


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = PointsForm(posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            act = actions.heal if verb(request) == "heal" else actions.damage
            act(action, character, form.cleaned_data["points"])
            return done(request, viewer)
    template = "games/talislanta/wound.html"
    return dialog(request, viewer, form, character.name, template=template, character=character)


@rm_view
@require_POST
def ruling(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return acts.decide(request, viewer, key, RULINGS)


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    usual = "3 + CON" if viewer.campaign.house.rest == "constitution" else "0"
    form.fields["points"] = number_field("Hit points that each regains", MAX_POINTS)
    form.fields["points"].widget.attrs["placeholder"] = usual
    if viewer.campaign.house.rest != "constitution":
        form.fields["points"].help_text = "Nobody heals unless you give a number."

    def sleep(action: Action, who: Sequence[Character]) -> Entry:
        return actions.rest(action, who, form.cleaned_data["points"])

    return acts.rest(request, viewer, form, sleep)


def _strike(action: Action, form: AttackForm) -> Entry:
    [target], means = form.cleaned_data["targets"], form.cleaned_data["action"]
    return actions.attack(action, form.character, target, means, form.attack_terms())


def _odds(form: AttackForm) -> dict[str, Any]:
    """They count the target's defence, as the roll's card will, unless its dice are hidden."""
    [target], attacker = form.cleaned_data["targets"], form.character.actor()
    weapon = combat.arms(attacker.sheet)[form.cleaned_data["action"]]
    ask = combat.ask_to_hit(weapon, target.actor(), form.attack_terms())
    if not (known := target.is_held_by(form.viewer) or not target.dice_hidden):
        ask = structs.replace(ask, opponent="")
    try:
        attempt = rolls.attempt(attacker, ask, target.actor())
    except Refusal as refusal:
        return {"prospect": Prospect(str(refusal), "")}
    return {"prospect": odds(form.viewer.campaign.house, attempt), "weapon": weapon, "known": known}
