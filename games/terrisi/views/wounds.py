"""The GM's placing of hits, wounds by hand, and rest."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import Form, posted, previewed, submitted, verb
from games.terrisi.combat import PlaceHit
from games.terrisi.forms import HitForm, WoundForm
from games.terrisi.game import questions
from games.terrisi.wounds import MOST_WOUNDS, Heal, Rest, Wound
from play.access import playing
from play.forms import NumberField
from play.views import party
from play.views.moves import command_dialog
from rules.refusal import Refusal
from rules.terrisi import combat, wounds
from rules.terrisi.sheet import VITAL


@rm_view
def hit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Place the oldest of the hits that are waiting."""
    _, character = playing(viewer, key)
    sheet = character.sheet
    if not sheet.blows:
        raise Refusal(f"{character.name} has no hit waiting to be placed.")
    form = previewed(request, HitForm)
    if submitted(request, form) and submit(
        request, viewer, form, PlaceHit(key, **form.cleaned_data)
    ):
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
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = WoundForm(posted(request), initial=request.GET.dict())
    form.fields["wounds"].required = verb(request) != "heal all"

    def command() -> Heal | Wound:
        location, number = form.cleaned_data["location"], form.cleaned_data["wounds"]
        if verb(request) == "heal all":
            return Heal(key, None, MOST_WOUNDS if number is None else number)
        return (Heal if verb(request) == "heal" else Wound)(key, location, number)

    return command_dialog(
        request,
        viewer,
        form,
        command,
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
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    form.fields["wounds"] = NumberField("Wounds that each location regains", 0, MOST_WOUNDS)
    form.fields["wounds"].help_text = "Nobody heals unless you give a number."
    return party.rest(request, viewer, form, Rest)
