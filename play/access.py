from django.http import Http404
from django.shortcuts import get_object_or_404

from campaigns.viewer import Viewer
from characters.access import held
from characters.models import Character
from play.combat.lineup import Lineup
from play.table import TableState


def playing(viewer: Viewer, key: str) -> tuple[TableState, Character]:
    """The table, and a finished character with whom the viewer may act at it."""
    table = TableState.of(viewer.campaign)
    character = table.characters.get(key) or held(viewer, key)
    if not character.is_held_by(viewer) or character.status == Character.Status.DRAFT:
        raise Http404
    return table, character


def lineup_of(viewer: Viewer, key: str) -> Lineup:
    """A fight that is not over. Players reach only the one that is on."""
    encounters = viewer.campaign.encounters.unfinished()
    if not viewer.is_rm and key != viewer.campaign.fight:
        raise Http404
    return Lineup.load(get_object_or_404(encounters, key=key))
