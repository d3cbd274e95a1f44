from functools import partial

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.game import GAMES
from campaigns.models import Audience
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.forms import RollForm
from common.forms import posted, previewed, submitted, verb
from play import calls
from play.forms import DEGREES, CallForm
from play.models import Call
from play.table import TableState
from rules.refusal import Refusal


@rm_view
def call(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The button pressed is `secret`, a character's key to ask that one alone, or neither."""
    table = TableState.of(viewer.campaign)
    if not table.party:
        raise Refusal("Nobody has a character yet.")
    form = previewed(request, partial(GAMES[viewer.campaign.game].call_form, viewer, table))
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            who = [c for c in table.party if c.key == verb(request)] or data["who"]
            if verb(request) == Audience.SECRET:
                calls.roll_in_secret(action, table, data["ask"], who, data["why"])
            else:
                calls.call_for(action, data["ask"], who, data["why"])
            return done(request, viewer)
    chosen = form.cleaned_data["who"] if form.is_valid() else []
    prospects = [(c, calls.prospect(table, viewer, c, form.cleaned_data["ask"])) for c in chosen]
    if chosen and isinstance(form, CallForm) and form.degrees:
        form.fields["degree"].widget.chances = {
            degree: calls.average_chance(table, viewer, chosen, form.ask_at(degree))
            for degree in DEGREES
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
    waiting = wanted(viewer, key)
    if not waiting:
        return done(request, viewer, "That roll is no longer wanted.")
    secret = viewer.is_rm and verb(request) == Audience.SECRET
    form = RollForm(viewer, data=posted(request))
    form.folded = ()
    if form.is_valid():
        # A one-click answer has no form on the screen to put a refusal on.
        with acting(request, viewer, form if "faces" in request.POST else None) as action:
            audience = Audience.SECRET if secret else Audience.PUBLIC
            excuses = calls.answer_all(action, TableState.of(viewer.campaign), waiting, audience)
            return done(request, viewer, " ".join(excuses))
    character, ask = waiting[0].character, calls.ask_of(waiting[0])
    prospect = calls.prospect(
        TableState.of(viewer.campaign), viewer, character, ask, overruled=waiting[0].overruled
    )
    title = f"{character.name}: {ask.title}"
    return dialog(
        request,
        viewer,
        form,
        title,
        "Roll",
        "play/answer.html",
        lead=waiting[0].why,
        prospect=prospect,
    )


@member_view
@require_POST
def cancel(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """A player can take back an intent, but not a roll that has been called for."""
    if waiting := wanted(viewer, key):
        if calls.particulars(waiting[0]).ready:
            viewer.insist_rm()
        with acting(request, viewer) as action:
            calls.cancel(action, waiting)
    return done(request, viewer)


def wanted(viewer: Viewer, key: str) -> list[Call]:
    """Of the call or the batch with this key, those that are the viewer's and still wanted."""
    campaign = viewer.campaign
    named = campaign.calls.filter(Q(key=key) | Q(batch=key)).select_related("character")
    found = [call for call in named if call.character.is_held_by(viewer)]
    if not found:
        raise Http404
    for each in found:
        each.character.campaign = campaign
    return [call for call in found if not (call.void or call.settled)]
