from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.forms import RollForm
from common.forms import posted, previewed, submitted, verb
from play import calls
from play.access import keys_of, pick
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
    form = previewed(request, partial(GAMES[viewer.campaign.game].call_form, viewer, table))
    if submitted(request, form):
        data, pressed = form.cleaned_data, verb(request)
        who = [pressed] if pressed in keys_of(table.party_and_companions) else data["who"]
        command = calls.CallForRoll(as_json(data["ask"]), who, data["why"], pressed == "secret")
        if submit(request, viewer, form, command):
            return done(request, viewer)
    chosen = pick(form.cleaned_data["who"], table.party_and_companions) if form.is_valid() else []
    prospects = [(c, calls.prospect(table, viewer, c, form.cleaned_data["ask"])) for c in chosen]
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
    )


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
