"""The RM's dialogs for damage and healing by hand, and for hazards."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_safe

from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.game import HAZARD
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import CharactersField
from characters.models import Character
from common import pickers
from common.forms import Form, posted, previewed, submitted, verb
from play.abilities import tactics_of
from play.access import keys_of, pick, playing, present
from play.aiming import known_effects
from play.consequences.commands import SpringHazard, hazard_of
from play.consequences.forms import HarmForm
from play.consequences.odds import odds_for
from play.consequences.rolls import Rolled
from play.effects import can_bear_effects
from play.forms import living
from play.table import TableState
from play.views.moves import command_dialog
from rules.names import fold
from rules.words import listed, minus

HARM_DIALOG: dict[str, Any] = {"template": "play/harm.html", "grid": True}


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return wound_dialog(request, viewer, playing(viewer, key)[1])


def wound_dialog(
    request: HttpRequest, viewer: Viewer, character: Character, **context: Any
) -> HttpResponse:
    """For one character at first. The game's `wound.html` is given the `context`."""
    initial = {"where": where} if (where := request.GET.get("location")) else {}
    form = HarmForm(viewer, verb(request), character, data=posted(request), initial=initial)
    context |= {"template": f"games/{viewer.campaign.game}/wound.html", "character": character}
    return command_dialog(request, viewer, form, form.command, character.name, **context)


@rm_view
def harm(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = HarmForm(viewer, verb(request), data=posted(request))
    return command_dialog(request, viewer, form, form.command, "Damage or heal", **HARM_DIALOG)


@rm_view
def apply(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """It opens with a roll's last total filled in, or with those who failed ticked."""
    rolled = Rolled.of(viewer, key)
    totals, passed = rolled.totals, rolled.passed
    failed = [each for each in passed if not passed[each]]
    initial = {"who": failed, "amount": totals[-1] if totals and totals[-1] > 0 else None}
    form = HarmForm(viewer, verb(request), data=posted(request), initial=initial)
    if len(totals) > 1:
        form.fields["amount"].help_text = f"It rolled {listed(map(minus, totals))}. A sum will do."
    if passed:
        ticked = f"Those who failed are ticked: {len(failed)} of the {len(passed)} who rolled."
        form.fields["who"].help_text = ticked if failed else "Nobody has failed."
    return command_dialog(
        request,
        viewer,
        form,
        lambda: form.command(key),
        "Apply a roll",
        lead=f"{viewer.reading(rolled.card).title.rstrip('.')}. If that is undone, so is this.",
        **HARM_DIALOG,
    )


@rm_view
@require_safe
def hazards(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    tactics_of(viewer)
    every, typed = catalogue.listed(viewer.campaign, HAZARD), request.GET.get("q", "")
    found = [each for each in every if fold(typed) in fold(each.name)]
    known = known_effects(viewer)
    return dialog(
        request,
        viewer,
        None,
        "Spring a hazard",
        template="play/hazards.html",
        hazards=[(each, each.record.terms_with(known)) for each in found[: pickers.SHOWN]],
        searches=len(every) > pickers.SHOWN,
        query=typed,
    )


@rm_view
def spring(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    hazard, here = hazard_of(viewer, key), can_bear_effects(present(viewer))

    def build(data: QueryDict | None = None) -> Form:
        form, party = Form(data), living(TableState.of(viewer.campaign).party)
        form.fields["who"] = CharactersField(here, label="On", initial=party)
        return form

    form = previewed(request, build)
    chosen = pick(form.cleaned_data["who"], here) if form.is_valid() else []
    context: dict[str, Any] = {"hazard": hazard, "key": key, "previews": True}
    command = SpringHazard(key, keys_of(chosen))
    if submitted(request, form) and (result := submit(request, viewer, form, command)):
        # The RM may be in the catalogue or the journal, far from the log.
        report = result.value.report
        return done(request, viewer, ": ".join(filter(None, [report.title, report.verdict])))
    odds = odds_for(viewer, tactics_of(viewer).arts, hazard, chosen)
    title, template = hazard.name, "play/spring.html"
    return dialog(request, viewer, form, title, template=template, odds=odds, **context)
