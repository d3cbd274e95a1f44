"""Deeds, curses and fate rolls, and XP."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.viewer import Viewer
from characters.forms import RollForm
from common.forms import posted
from games.terrisi.checks import prospect_of
from games.terrisi.fate import AwardXP, RollFate, UseCursedItem, can_do_deeds
from games.terrisi.forms import DeedForm
from play.access import playing
from play.views import party
from play.views.moves import command_dialog, odds_dialog
from rules.refusal import Refusal
from rules.terrisi import fate
from rules.terrisi.sheet import MAX_XP


@rm_view
def deed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not (among := can_do_deeds(viewer)):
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
