"""Attacks, the GM's placing of hits, wounds by hand, and rest."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import acting, member_view, rm_view
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from common.forms import Form, posted, previewed, submitted, verb
from games.terrisi import actions
from games.terrisi.forms import MOST_WOUNDS, AttackForm, HitForm, WoundForm
from games.terrisi.game import questions
from play.access import playing
from play.forms import NumberField
from play.views import acts
from rules.refusal import Refusal
from rules.terrisi import arms, combat, fate, wounds
from rules.terrisi.sheet import VITAL

RULINGS = {
    "harmless": actions.dismiss_hits,
    "dead": actions.confirm_death,
    "spared": actions.spare,
    "raised": actions.raise_dead,
    "reprieved": actions.reprieve,
    "spells": actions.allow_spells,
}


@member_view
def attack(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return acts.attack(request, viewer, key, AttackForm, _strike, _odds)


@rm_view
def hit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The oldest hit that waits."""
    _, character = playing(viewer, key)
    sheet = character.sheet
    if not sheet.blows:
        raise Refusal(f"{character.name} has no hit waiting to be placed.")
    form = previewed(request, HitForm)
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            actions.place_hit(action, character, data["location"], data["wounds"])
            return done(request, viewer)
    parts, blow = wounds.body(sheet), sheet.blows[0]
    part = next((each for each in parts if each.location == form["location"].value()), None)
    suggested = combat.suggested(sheet, blow, part.location) if part else 0
    typed = None if form.has_field_errors() else form.cleaned_data["wounds"]
    dealt = suggested if typed is None else typed
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} is hit",
        "Place the hit",
        "games/terrisi/hit.html",
        lead=f"By {blow.source}.",
        previews=True,
        body=parts,
        blow=blow,
        part=part,
        suggested=suggested,
        dealt=dealt,
        left=part and max(0, part.left - dealt),
    )


@rm_view
@require_POST
def hits_by_dice(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    with acting(request, viewer) as action:
        actions.place_hits_by_dice(action, character)
    return done(request, viewer)


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = WoundForm(posted(request), initial=request.GET.dict())
    form.fields["wounds"].required = verb(request) != "heal all"
    if form.is_valid():
        with acting(request, viewer, form) as action:
            location, number = form.cleaned_data["location"], form.cleaned_data["wounds"]
            number = MOST_WOUNDS if number is None else number
            if verb(request) in ("heal", "heal all"):
                actions.heal(
                    action, character, location if verb(request) == "heal" else None, number
                )
            else:
                actions.wound(action, character, location, number)
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        character.name,
        template="games/terrisi/wound.html",
        character=character,
        body=wounds.body(character.sheet),
        question=next(iter(questions(character.sheet)), None),
    )


@member_view
@require_safe
def body(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """One location, for a player who taps it."""
    _, character = playing(viewer, key)
    parts, location = wounds.body(character.sheet), request.GET.get("location")
    if (part := next((each for each in parts if each.location == location), None)) is None:
        raise Refusal("Choose the head, the chest, an arm or a leg.")
    return dialog(
        request,
        viewer,
        None,
        f"{character.name}'s {part.name.lower()}",
        template="games/terrisi/location.html",
        part=part,
        vital=part.location in VITAL,
        pieces=[each for each in character.sheet.armour.values() if part.location in each.covers],
    )


@rm_view
@require_POST
def ruling(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return acts.decide(request, viewer, key, RULINGS)


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    form.fields["wounds"] = NumberField("Wounds that each location regains", 0, MOST_WOUNDS)
    form.fields["wounds"].help_text = "Nobody heals unless you give a number."

    def sleep(action: Action, who: Sequence[Character]) -> Entry:
        return actions.rest(action, who, form.cleaned_data["wounds"])

    return acts.rest(request, viewer, form, sleep)


def _strike(action: Action, form: AttackForm) -> Entry:
    data = form.cleaned_data
    terms = data["action"], data["shots"], data["modifier"]
    return actions.attack(action, form.character, data["targets"], *terms)


def _odds(form: AttackForm) -> dict[str, Any]:
    """The number needed follows from Dexterity. The turn order shows that, unless it is hidden."""
    data, sheet = form.cleaned_data, form.character.sheet
    strike = arms.strike(form.viewer.campaign.house, sheet, data["action"])
    strike = strike._replace(shots=data["shots"] or strike.shots)
    pools = [
        (target.name, strike.against(target.sheet, data["modifier"]))
        for target in data["targets"]
        if target.is_held_by(form.viewer) or not target.actor().dice_hidden
    ]
    curse = strike.weapon.curse
    return {"strike": strike, "pools": pools, "control": curse and fate.control(sheet, curse)}
