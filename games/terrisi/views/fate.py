"""Deeds, curses and fate rolls, and XP."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.commands import dry_run
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.forms import RollForm
from common.forms import posted, previewed, submitted
from games.terrisi.checks import prospect_of
from games.terrisi.fate import AwardXP, RollFate, UseCursedItem, can_do_deeds
from games.terrisi.forms import DeedForm
from play.access import playing
from play.views import party
from rules.refusal import Refusal
from rules.terrisi import fate
from rules.terrisi.sheet import MAX_XP


@rm_view
def deed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not (among := can_do_deeds(viewer)):
        raise Refusal("Nobody has a character yet.")
    form = previewed(request, partial(DeedForm, viewer, among))
    if submitted(request, form) and submit(request, viewer, form, form.command()):
        return done(request, viewer)
    odds = {} if form.has_field_errors() else dry_run(viewer, form.command()).odds
    template = "games/terrisi/deed.html"
    return dialog(request, viewer, form, "A deed", "Record it", template, previews=True, **odds)


@member_view
def curse(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    cursed = fate.cursed_items(character.sheet)
    item = cursed.get(found := request.GET.get("item", ""))
    if item is None or item.curse is None:
        raise Refusal(f"{character.name} has no such cursed item.")
    form = RollForm(viewer, data=posted(request))
    if form.is_valid() and submit(request, viewer, form, UseCursedItem(key, found)):
        return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} uses {item.name}",
        "Use it",
        "play/answer.html",
        lead=f"Roll Will Power. Failing costs {fate.CURSE_COST} fate, and forces a fate roll.",
        prospect=prospect_of(fate.control(character.sheet, item.curse)),
    )


@member_view
def roll(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = RollForm(viewer, data=posted(request))
    if form.is_valid() and submit(request, viewer, form, RollFate(key)):
        return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} makes a fate roll",
        "Roll",
        "play/answer.html",
        lead="Success turns you back from evil. The other players see nothing of it.",
        prospect=prospect_of(fate.temptation(character.sheet)),
    )


@rm_view
def award(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return party.award_xp(request, viewer, MAX_XP, AwardXP)
