"""Terrisi's dialogs: rolls, spells, wounds, rest, fate and money."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import RollForm
from common.forms import Form, posted, previewed, submitted, verb
from games.terrisi.checks import prospect_of
from games.terrisi.combat import PlaceHit
from games.terrisi.fate import AwardXP, RollFate, UseCursedItem, can_do_deeds
from games.terrisi.forms import (
    CastingForm,
    CheckForm,
    DeedForm,
    HitForm,
    LearningForm,
    PaymentForm,
)
from games.terrisi.game import questions
from games.terrisi.money import GainCoins, Pay, Reward
from games.terrisi.wounds import MOST_WOUNDS, Rest
from play.access import aiming_with, playing, present
from play.consequences.views import wound_dialog
from play.forms import NumberField
from play.views import party
from play.views.moves import command_dialog, odds_dialog
from rules.refusal import Refusal
from rules.terrisi import combat, fate, wounds
from rules.terrisi.sheet import MAX_XP, VITAL


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    build, title = partial(CheckForm, viewer, character), f"{character.name} rolls"
    return odds_dialog(request, viewer, build, title, "Roll", "check.html")


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = aiming_with(viewer, key)
    known = request.GET.get("spell", "")
    if (spell := character.sheet.spells.get(known)) is None:
        raise Refusal(f"{character.name} knows no such spell.")
    build = partial(CastingForm, viewer, character, known)
    title = f"{character.name} casts {spell.name}"
    return odds_dialog(request, viewer, build, title, "Cast", "cast.html", ability=spell)


@member_view
def learn(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    listed, sheet = catalogue.shelves(viewer, "spell")["spell"], character.sheet
    if not viewer.may_edit_numbers:
        viewer.insist_rm()
    if not (spells := {name: s for name, s in listed.items() if name not in sheet.spells}):
        raise Refusal("The catalogue has no spell left to learn.")
    build, title = partial(LearningForm, viewer, key, spells), f"{character.name} learns a spell"
    return odds_dialog(request, viewer, build, title, "Learn it", "learn.html")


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
        damage=combat.unarmoured(blow.hit.use, blow.hit.landing),
        bonus=blow.hit.landing.bonus,
        part=part,
        suggested=suggested,
        dealt=dealt,
        left=part and max(0, part.left - dealt),
    )


@rm_view
def wound(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    body, question = wounds.body(character.sheet), next(iter(questions(character.sheet)), None)
    return wound_dialog(request, viewer, character, body=body, question=question)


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


@rm_view
def deed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not (among := can_do_deeds(present(viewer))):
        raise Refusal("Nobody has a character yet.")
    build = partial(DeedForm, viewer, among)
    return odds_dialog(request, viewer, build, "A deed", "Record it", "deed.html")


@member_view
def curse(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    cursed = fate.cursed_items(character.sheet)
    item = cursed.get(found := request.GET.get("item", ""))
    if item is None or item.curse is None:
        raise Refusal(f"{character.name} has no such cursed item.")
    return command_dialog(
        request,
        viewer,
        RollForm(viewer, data=posted(request)),
        partial(UseCursedItem, key, found),
        f"{character.name} uses {item.name}",
        "Use it",
        "play/answer.html",
        lead=f"Roll Will Power. Failing costs {fate.CURSE_COST} fate, and forces a fate roll.",
        prospect=prospect_of(fate.control(character.sheet, item.curse)),
    )


@member_view
def roll(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    return command_dialog(
        request,
        viewer,
        RollForm(viewer, data=posted(request)),
        partial(RollFate, key),
        f"{character.name} makes a fate roll",
        "Roll",
        "play/answer.html",
        lead="Success turns you back from evil. The other players see nothing of it.",
        prospect=prospect_of(fate.temptation(character.sheet)),
    )


@rm_view
def award(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return party.award_xp(request, viewer, MAX_XP, AwardXP)


@member_view
def pay(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    payees = [other for other in present(viewer) if other.key != character.key]
    form = PaymentForm(payees, data=posted(request))
    title, lead = f"{character.name}'s purse", f"It holds {character.sheet.purse.coins}."
    if form.is_valid():
        payee, gains = form.cleaned_data.pop("payee", ""), verb(request) == "gain"
        data = form.cleaned_data
        command = GainCoins(key, **data) if gains else Pay(key, payee=payee, **data)
        if submit(request, viewer, form, command):
            return done(request, viewer)
    return dialog(request, viewer, form, title, "Pay", "games/terrisi/pay.html", lead=lead)


@rm_view
def coins(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PaymentForm(data=posted(request))
    return party.hand_out(request, viewer, form, Reward, "Hand out coins", "Give each")
