"""Reading a creature or another thing, and the taps that lead from there to an ability's dialog."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import member_view, rm_view
from campaigns.game import CREATURE, GAMES
from campaigns.refusals import find
from campaigns.responses import dialog
from campaigns.viewer import Viewer
from characters import catalogue, entries, stat_blocks
from characters.models import Character
from characters.npcs import creature_sheet
from play.abilities import tactics_of
from play.access import playing
from play.table import TableState
from rules.refusal import Refusal
from rules.sheets import SPELLS


@rm_view
@require_safe
def item(request: HttpRequest, viewer: Viewer, kind: str, key: str) -> HttpResponse:
    found = find(viewer.campaign.items.all(), kind=kind, key=key)
    return dialog(
        request,
        viewer,
        None,
        found.name,
        template="characters/thing.html",
        item=found,
        kind=catalogue.list_of(viewer.campaign, kind),
        has_picture=bool(found.data.get("picture")),
        has_stat_block=kind == CREATURE and GAMES[viewer.campaign.game].figures is not None,
        reading=entries.drawn(viewer, found, catalogue.shelves(viewer)),
    )


@member_view
@require_safe
def stat_block(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    tactics_of(viewer)
    context: dict[str, Any] = {
        "character": character,
        "shown": stat_blocks.of_character(viewer, character),
    }
    template = "characters/stat_block.html"
    return dialog(request, viewer, None, character.name, template=template, **context)


@member_view
@require_safe
def act(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Leads to the dialog for an `action`, so that a link to it holds in a fight and out of one."""
    table, character = playing(viewer, key)
    tactics_of(viewer)
    campaign, action = viewer.campaign, request.GET.get("action", "")
    if (ability := character.sheet.ability(action)) is None:
        raise Refusal(f"{character.name} no longer has that.")
    is_fighting, args = table.is_fighting(character), [campaign.pk, key]
    needs_fight = ability.roll == "attack" and not action.startswith(SPELLS)
    if not is_fighting and (needs_fight or character.kind == Character.Kind.CREATURE):
        fights = campaign.encounters.unfinished() if viewer.is_rm else ()
        waiting = next((each for each in fights if key in each.fight.combatants), None)
        return _not_fighting(request, viewer, character.name, ability=ability, waiting=waiting)
    if ability.roll == "attack" and is_fighting:
        return redirect(reverse(f"{campaign.game}-attack", args=args, query={"action": action}))
    if action.startswith(SPELLS) and (figures := GAMES[campaign.game].figures):
        spell = figures.spell(action, ability.name)
        return redirect(f"{reverse(spell.route, args=args)}?{spell.query}")
    return redirect(reverse("use", args=args, query={"thing": action}))


@rm_view
@require_safe
def act_as_copy(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """A catalogue creature's ability is used by the copy in the fight that is next to act."""
    found = find(viewer.campaign.items.all(), kind=CREATURE, key=key)
    tactics_of(viewer)
    action, table = request.GET.get("action", ""), TableState.of(viewer.campaign)
    fight = table.lineup.fight if table.lineup else None
    copies = (
        [k for k in fight.order if fight.combatants[k].creature == found.thing] if fight else []
    )
    if fight and (able := [k for k in copies if k in table.able]):
        copy = min(able, key=lambda k: (k != table.current, fight.combatants[k].acted))
        return redirect(reverse("act", args=[viewer.campaign.pk, copy], query={"action": action}))
    shelves = catalogue.shelves(viewer)
    ability = creature_sheet(viewer.campaign, shelves[CREATURE][found.thing], shelves).ability(
        action
    )
    return _not_fighting(request, viewer, found.name, ability=ability, creature=found.thing)


def _not_fighting(request: HttpRequest, viewer: Viewer, name: str, **context: Any) -> HttpResponse:
    title, template = f"{name} is not fighting", "play/not_fighting.html"
    return dialog(request, viewer, None, title, template=template, **context)
