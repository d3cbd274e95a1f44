"""Preparing fights, and starting and stopping them."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import acting, rm_view
from campaigns.game import GAMES
from campaigns.responses import ask, dialog, done, go, offer_undo, page
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from common.forms import Form, posted, verb
from common.list_filters import BY_NAME_OR_NEWEST, sift
from play.access import lineup_of
from play.combat import combatants, fights, forecasts
from play.combat.lineup import Lineup
from play.forms import EndingForm, ReinforcementsForm
from rules.refusal import Refusal


@rm_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    encounters = viewer.campaign.encounters.unfinished()
    sifted = sift(request, encounters, lambda each: f"{each.name} {each.status}", BY_NAME_OR_NEWEST)
    return page(request, viewer, "play/fights.html", sifted=sifted)


@rm_view
def new(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = _reinforcements(request, viewer, None)
    form.fields["name"] = _name_field(required=False)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            name = data["name"] or (data["creature"].name if data["creature"] else "A fight")
            lineup = fights.prepare(action, name)
            _reinforce(action, lineup, form)
            if verb(request) != "start":
                return go(request, lineup.encounter.get_absolute_url())
            fights.start(action, lineup)
            return _to_the_table(request, viewer)
    return dialog(request, viewer, form, "New fight", template="play/new_fight.html", grid=True)


@rm_view
@require_safe
def fight(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup, system = lineup_of(viewer, key), viewer.campaign.system
    rows = [
        (character, lineup.fight.combatants[character.key], system.vitals(character.sheet))
        for character in lineup.seen_by(viewer)
    ]
    return page(
        request,
        viewer,
        "play/fight.html",
        encounter=lineup.encounter,
        rows=rows,
        forecasts=GAMES[viewer.campaign.game].forecast is not None,
    )


@rm_view
def rename(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    encounter = lineup_of(viewer, key).encounter
    form = Form(posted(request), initial={"name": encounter.name})
    form.fields["name"] = _name_field(required=True)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            fights.rename(action, encounter, form.cleaned_data["name"])
            return done(request, viewer, back=encounter.get_absolute_url())
    lead = "Links to it still lead to it, and keep their wording."
    return dialog(request, viewer, form, "Rename the fight", "Save", lead=lead)


@rm_view
@require_safe
def forecast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup, game = lineup_of(viewer, key), viewer.campaign.game
    if GAMES[game].forecast is None:
        raise Http404
    try:
        context = {"forecast": forecasts.forecast(lineup)}
    except Refusal as refusal:
        context = {"reason": str(refusal)}
    return page(request, viewer, "play/forecast.html", **context)


@rm_view
def reinforce(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup = lineup_of(viewer, key)
    form = _reinforcements(request, viewer, lineup)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            if not _reinforce(action, lineup, form):
                raise Refusal("Choose a creature or a character.")
            return done(request, viewer, back=lineup.encounter.get_absolute_url())
    return dialog(
        request, viewer, form, "Add to the fight", "Add", "play/reinforce.html", grid=True
    )


@rm_view
@require_POST
def start(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    if viewer.campaign.fight == key:
        return _to_the_table(request, viewer, "That fight is on.")
    _do(request, viewer, key, fights.start)
    return _to_the_table(request, viewer)


@rm_view
@require_POST
def pause(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _do(request, viewer, key, fights.pause)
    return done(request, viewer)


@rm_view
@require_POST
def end(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Our buttons `ask` about loose ends. A request that does not has them dropped."""
    lineup = lineup_of(viewer, key)
    with acting(request, viewer) as action:
        ends = fights.loose_ends(action, lineup)
        form = EndingForm(*ends, data=request.POST)
        if not form.is_valid() or (form.fields and verb(request) == "ask"):
            return ask(request, viewer, EndingForm(*ends), "Before the fight ends", "End the fight")
        data = form.cleaned_data
        fights.end(
            action, lineup, land=data.get("blows") == "land", run_out=data.get("effects") == "run"
        )
    return _to_the_table(request, viewer)


@rm_view
@require_POST
def discard(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    with acting(request, viewer) as action:
        fights.discard(action, lineup_of(viewer, key))
    offer_undo(request, action)
    return go(request, reverse("fights", args=[viewer.campaign.pk]))


def _do(
    request: HttpRequest, viewer: Viewer, key: str, step: Callable[[Action, Lineup], None]
) -> None:
    lineup = lineup_of(viewer, key)
    with acting(request, viewer) as action:
        step(action, lineup)


def _to_the_table(request: HttpRequest, viewer: Viewer, if_there: str = "") -> HttpResponse:
    table = viewer.campaign.get_absolute_url()
    there = request.headers.get("HX-Current-URL", "").endswith(table)
    return done(request, viewer, if_there) if there else go(request, table)


def _name_field(*, required: bool) -> forms.CharField:
    return forms.CharField(
        max_length=60,
        required=required,
        help_text="For your own list. Players see it only if you write it in a page or a link.",
        widget=forms.TextInput({"autofocus": required}),
    )


def _reinforcements(
    request: HttpRequest, viewer: Viewer, lineup: Lineup | None
) -> ReinforcementsForm:
    others = viewer.campaign.characters.existing().filter(status=Character.Status.ACTIVE)
    # The party joins by itself when the fight starts.
    begun = lineup is not None and lineup.encounter.started
    kinds = [Character.Kind.NPC, Character.Kind.PLAYER] if begun else [Character.Kind.NPC]
    others = others.filter(kind__in=kinds).exclude(key__in=lineup.characters if lineup else ())
    initial = {"creature": request.GET.get("creature", "")}
    return ReinforcementsForm(viewer, list(others), data=posted(request), initial=initial)


def _reinforce(action: Action, lineup: Lineup, form: ReinforcementsForm) -> bool:
    data = form.cleaned_data
    creature, number, others = data["creature"], data["number"] or 1, data.get("others", [])
    side: Any = data["side"] or "foes"
    hidden = data["hidden"]
    combatants.reinforce(action, lineup, creature, number, others, side=side, hidden=hidden)
    return bool(creature or others)
