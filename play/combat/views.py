"""Preparing, starting and stopping fights, and the dialogs of those who are in them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import posted_command, send, submit
from campaigns.game import GAMES
from campaigns.log.cards import cards
from campaigns.refusals import NotFound, find
from campaigns.responses import ask, dialog, done, go, offer_undo, page
from campaigns.viewer import Viewer
from common.forms import Form, posted, verb
from common.list_filters import BY_NAME_OR_NEWEST, filter_and_sort
from play.access import combatant_of, lineup_of, playing, under_way
from play.combat import fights, forecasts, plans, runs
from play.combat.combatants import EditCombatant, Flee, Reinforce
from play.combat.fights import RenameFight
from play.combat.forms import CombatantForm, EndingForm, ReinforcementsForm, name_field
from play.combat.lineup import Lineup
from play.models import Encounter
from rules.refusal import Refusal


@rm_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    encounters = viewer.campaign.encounters.unfinished()
    listing = filter_and_sort(
        request, encounters, lambda each: f"{each.name} {each.status}", BY_NAME_OR_NEWEST
    )
    return page(request, viewer, "play/fights.html", listing=listing)


@rm_view
def new(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = ReinforcementsForm(request, viewer)
    form.fields["name"] = name_field(required=False)
    if form.is_valid():
        start = verb(request) == "start"
        command = fights.PrepareFight(form.joining(), form.cleaned_data["name"], start)
        if result := submit(request, viewer, form, command):
            page_url = result.value.get_absolute_url()
            return _to_the_table(request, viewer) if start else go(request, page_url)
    return dialog(request, viewer, form, "New fight", template="play/new_fight.html", grid=True)


@rm_view
@require_safe
def fight(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    encounters = viewer.campaign.encounters
    encounter = find(encounters.filter(void=False), key=key)
    plan = encounters.plans().filter(key=encounter.plan).first() if encounter.plan else None
    context: dict[str, Any] = {"encounter": encounter, "plan": plan}
    if encounter.status == Encounter.Status.ENDED:
        entry = runs.summary_of(encounter)
        summary = entry and cards(viewer, [entry])[0]
        return page(request, viewer, "play/fought.html", summary=summary, **context)
    lineup, times = Lineup.load(encounter), runs.runs_of(encounter) if encounter.is_plan else []
    context |= {
        "rows": [
            (each, lineup.fight.combatants[key], encounter.is_plan and plans.stays_out(each))
            for key, each in lineup.characters.items()
        ],
        "runs": times,
        "under_way": next(
            (run for run, _ in times if run.status != Encounter.Status.ENDED), encounter
        ),
        "has_forecast": bool(GAMES[viewer.campaign.game].forecast),
    }
    return page(request, viewer, "play/fight.html", **context)


@rm_view
def rename(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    encounter = lineup_of(viewer, key).encounter
    form = Form(posted(request), initial={"name": encounter.name})
    form.fields["name"] = name_field(required=True)
    if form.is_valid() and submit(request, viewer, form, RenameFight(key, **form.cleaned_data)):
        return done(request, viewer, back=encounter.get_absolute_url())
    lead = "Links to it still lead to it, and keep their wording."
    return dialog(request, viewer, form, "Rename the fight", "Save", lead=lead)


@rm_view
@require_safe
def forecast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup, game = lineup_of(viewer, key), viewer.campaign.game
    if GAMES[game].forecast is None:
        raise NotFound
    try:
        context = {"forecast": forecasts.forecast(lineup)}
    except Refusal as refusal:
        context = {"reason": str(refusal)}
    return page(request, viewer, "play/forecast.html", **context)


@rm_view
def reinforce(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    lineup = lineup_of(viewer, key)
    form = ReinforcementsForm(request, viewer, lineup)
    if form.is_valid() and submit(request, viewer, form, Reinforce(key, form.joining())):
        return done(request, viewer, back=lineup.encounter.get_absolute_url())
    return dialog(
        request, viewer, form, "Add to the fight", "Add", "play/reinforce.html", grid=True
    )


@rm_view
@require_POST
def start(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    started = send(request, viewer, fights.StartFight(key)).entries
    return _to_the_table(request, viewer, "" if started else "That fight is on.")


@rm_view
@require_POST
def again(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    send(request, viewer, fights.RunFightAgain(key))
    return _to_the_table(request, viewer)


@rm_view
@require_POST
def end(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    try:
        send(request, viewer, posted_command(fights.EndFight, request.POST, fight=key))
    except Refusal as refusal:
        if refusal.code != fights.LOOSE_ENDS:
            raise
        answers = request.POST if "asked" in request.POST else None
        form = EndingForm(*fights.loose_ends(under_way(viewer, key)), data=answers)
        return ask(request, viewer, form, "Before the fight ends", "End the fight")
    return _to_the_table(request, viewer)


@rm_view
@require_POST
def discard(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    offer_undo(request, send(request, viewer, fights.DiscardFight(key)))
    return go(request, reverse("fights", args=[viewer.campaign.pk]))


@member_view
def combatant(request: HttpRequest, viewer: Viewer, fight: str, who: str) -> HttpResponse:
    lineup, character = combatant_of(viewer, fight, who)
    form = CombatantForm(viewer, character.sheet, lineup.fight.combatants[who], posted(request))
    if form.is_valid() and submit(request, viewer, form, EditCombatant(fight, who, **form.changes)):
        return done(request, viewer)
    context: dict[str, Any] = {"character": character, "encounter": lineup.encounter}
    return dialog(request, viewer, form, character.name, "Save", "play/combatant.html", **context)


@member_view
def flee(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = Form(posted(request))
    if form.is_valid() and submit(request, viewer, form, Flee(key)):
        return done(request, viewer)
    referee = viewer.campaign.system.referee
    lead = f"It takes the turn, and leaves the fight. Only the {referee} can bring them back."
    return dialog(request, viewer, form, f"{character.name} flees", "Flee", lead=lead)


def _to_the_table(request: HttpRequest, viewer: Viewer, if_there: str = "") -> HttpResponse:
    table = viewer.campaign.get_absolute_url()
    there = request.headers.get("HX-Current-URL", "").endswith(table)
    return done(request, viewer, if_there) if there else go(request, table)
