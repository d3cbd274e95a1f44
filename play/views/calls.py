from collections.abc import Sequence
from functools import partial
from typing import Any

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.commands import Command
from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.forms import RollForm
from characters.models import Character
from common.forms import posted, previewed, submitted, verb
from play import calls
from play.access import keys_of, pick
from play.consequences.calls import CallWithResults, arts_for, rollers
from play.consequences.forms import ResultsForm
from play.consequences.odds import odds_for
from play.forms import CallForm
from play.table import TableState
from rules.degrees import DEGREES
from rules.refusal import Refusal

NOT_WANTED = "That roll is no longer wanted."


@rm_view
def call(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The pressed button's value is `secret`, the key of the only character to ask, or blank."""
    table = TableState.of(viewer.campaign)
    if not table.party_and_companions:
        raise Refusal("Nobody has a character yet.")
    game = GAMES[viewer.campaign.game]
    form = previewed(request, partial(game.call_form, viewer, table))
    results = previewed(request, partial(ResultsForm, viewer)) if game.tactics else None
    wanted = results if results and results.is_wanted else None
    if submitted(request, form):
        if wanted and not wanted.is_valid():
            form.add_error(None, "Put the results right, or clear them.")
        elif submit(request, viewer, form, _command(table, form, wanted, verb(request))):
            return done(request, viewer)
    ask = None if form.errors.keys() & form.fields.keys() else form.cleaned_data.get("ask")
    chosen = pick(form.cleaned_data["who"], table.party_and_companions) if ask else []
    risks = _risks(viewer, wanted, chosen, ask) if wanted and chosen and wanted.is_valid() else {}
    odds = risks.get("odds", {})
    prospects = [(c, calls.prospect(table, viewer, c, ask), c in odds, odds.get(c)) for c in chosen]
    if chosen and isinstance(form, CallForm) and form.degrees:
        form.fields["degree"].widget.chances = {
            degree: calls.average_chance(table, viewer, chosen, ask)
            for degree, ask in form.graded_asks().items()
        }
    return dialog(
        request,
        viewer,
        form,
        "Call for a roll",
        grid=True,
        template="play/call.html",
        previews=True,
        prospects=prospects,
        degrees=DEGREES,
        results=results,
        **risks,
    )


def _command(
    table: TableState, form: BaseForm, results: ResultsForm | None, pressed: str
) -> Command:
    data, secret = form.cleaned_data, pressed == "secret"
    who = [pressed] if pressed in keys_of(table.party_and_companions) else data["who"]
    if results is None:
        return calls.CallForRoll(as_json(data["ask"]), who, data["why"], secret, data["challenge"])
    harm, when = results.harm(), results.when
    return CallWithResults(
        as_json(data["ask"]), who, harm, when, data["why"], secret, data["challenge"]
    )


def _risks(
    viewer: Viewer, results: ResultsForm, chosen: Sequence[Character], ask: Any
) -> dict[str, Any]:
    """The results as a hazard and each one's odds, or else why this roll can have none."""
    try:
        hazard, arts = results.harm().as_hazard(viewer, results.when), arts_for(viewer, ask)
        odds = odds_for(viewer, arts, hazard, rollers(viewer, ask, chosen), ask)
    except Refusal as refusal:
        return {"refusal": refusal}
    return {"hazard": hazard, "odds": odds}


@member_view
def answer(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    command = calls.AnswerCall(key, secret=verb(request) == "secret")
    if request.method == "POST" and "faces" not in request.POST:
        # A one-click answer has no form on the screen to put a refusal on.
        answered = send(request, viewer, command)
        return done(request, viewer, answered.value if answered.entries else NOT_WANTED)
    if not (waiting := calls.wanted(viewer, key)):
        return done(request, viewer, NOT_WANTED)
    form = RollForm(viewer, data=posted(request))
    form.folded = ()
    if form.is_valid() and (result := submit(request, viewer, form, command)):
        return done(request, viewer, result.value)
    first, ask = waiting[0], calls.ask_of(waiting[0])
    table, title = TableState.of(viewer.campaign), f"{first.character.name}: {ask.title}"
    prospect = calls.prospect(table, viewer, first.character, ask, first.waived)
    return dialog(
        request, viewer, form, title, "Roll", "play/answer.html", lead=first.why, prospect=prospect
    )
