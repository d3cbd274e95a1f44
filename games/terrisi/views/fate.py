"""Deeds, curses and fate rolls, and the XP that turning evil bars."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.forms import RollForm
from characters.models import Character
from common.forms import posted, previewed, submitted
from games.terrisi import actions
from games.terrisi.forms import DeedForm
from games.terrisi.game import odds
from play.access import playing
from play.table import TableState
from play.views import acts
from rules.refusal import Refusal
from rules.terrisi import fate
from rules.terrisi.sheet import MAX_XP


@rm_view
def deed(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    table = TableState.of(viewer.campaign)
    among = [c for c in table.present(viewer) if c.kind != Character.Kind.CREATURE]
    if not among:
        raise Refusal("Nobody has a character yet.")
    form = previewed(request, partial(DeedForm, viewer, among))
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            did = data["deed"], data["points"], data["words"]
            actions.deed(action, data["who"], *did, private=data["private"])
            return done(request, viewer)
    context: dict[str, Any] = {}
    if not form.has_field_errors():
        data = form.cleaned_data
        context["sheet"] = sheet = data["who"].sheet
        if data["deed"] == "evil":
            context["temptation"] = fate.temptation(sheet, data["points"])
    template = "games/terrisi/deed.html"
    return dialog(request, viewer, form, "A deed", "Record it", template, previews=True, **context)


@member_view
def curse(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    cursed = fate.cursed_items(character.sheet)
    item = cursed.get(found := request.GET.get("item", ""))
    if item is None or item.curse is None:
        raise Refusal(f"{character.name} has no such cursed item.")
    form = RollForm(viewer, data=posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            actions.use_cursed(action, character, found)
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} uses {item.name}",
        "Use it",
        "play/answer.html",
        lead=f"Roll Will Power. Failing costs {fate.CURSE_COST} fate, and forces a fate roll.",
        prospect=odds(fate.control(character.sheet, item.curse)),
    )


@member_view
def roll(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = RollForm(viewer, data=posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            actions.fate_roll(action, character)
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} makes a fate roll",
        "Roll",
        "play/answer.html",
        lead="Success turns you back from evil. The other players see nothing of it.",
        prospect=odds(fate.temptation(character.sheet)),
    )


@rm_view
@require_POST
def offer(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    with acting(request, viewer) as action:
        actions.offer_fate_roll(action, character)
    return done(request, viewer)


@rm_view
@require_POST
def demon_spawn(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    with acting(request, viewer) as action:
        actions.confirm_demon_spawn(action, character)
    return done(request, viewer)


@rm_view
def award(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return acts.award_xp(request, viewer, MAX_XP, actions.award_xp)
