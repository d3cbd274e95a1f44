"""Looking up keys among what a viewer may use. A hidden key is refused like an unknown one."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from django.db.models import QuerySet
from msgspec import Meta

from campaigns.commands import Key
from campaigns.models import Entry
from campaigns.refusals import NotFound, find, find_in
from campaigns.viewer import Viewer
from characters.loading import with_sheets
from characters.models import Character
from characters.secrecy import as_previewed
from play.combat.lineup import Lineup
from play.table import TableState
from rules.names import in_order

Keys = Annotated[Sequence[Key], Meta(max_length=1000)]
SomeKeys = Annotated[Sequence[Key], Meta(min_length=1, max_length=1000)]


def keys_of(characters: Iterable[Character]) -> list[str]:
    return [character.key for character in characters]


def pick(keys: Iterable[str], among: Iterable[Character]) -> list[Character]:
    """The character for each distinct key. `among` must hold only those the viewer may use."""
    by_key = {character.key: character for character in among}
    return [find_in(by_key, key) for key in dict.fromkeys(keys)]


def present(viewer: Viewer) -> list[Character]:
    """Whom the viewer can act on: the party, companions, those seen fighting, an RM's NPCs."""
    found = _at_the_table(viewer)
    npcs = with_sheets(viewer.campaign, _npcs(viewer)) if viewer.is_rm else []
    everyone = [*found.values(), *(npc for npc in npcs if npc.key not in found)]
    return sorted(everyone, key=lambda c: (not c.is_with_party, c.is_companion, in_order(c.name)))


def present_among(viewer: Viewer, keys: Iterable[str]) -> list[Character]:
    """Those `present` who have these keys. It loads no other NPC."""
    wanted, near = set(keys), _at_the_table(viewer)
    others = wanted - near.keys()
    npcs = _npcs(viewer).filter(key__in=others) if others and viewer.is_rm else ()
    return [*(each for key, each in near.items() if key in wanted), *npcs]


def playing(viewer: Viewer, key: str) -> tuple[TableState, Character]:
    """The table, and a finished character with whom the viewer may act at it."""
    table = TableState.of(viewer.campaign)
    held = viewer.campaign.characters.held_by
    character = table.characters.get(key) or find(held(viewer), key=key)
    if not character.is_held_by(viewer) or character.status == Character.Status.DRAFT:
        raise NotFound
    return table, character


def aiming_with(viewer: Viewer, key: str) -> tuple[TableState, Character]:
    """As `playing`, for a dialog in which an ability is chosen and aimed."""
    table, character = playing(viewer, key)
    return table, as_previewed(viewer, character)


def lineup_of(viewer: Viewer, key: str) -> Lineup:
    """An unfinished fight. Players can use only the running one."""
    if not viewer.is_rm and key != viewer.campaign.fight:
        raise NotFound
    return Lineup.load(find(viewer.campaign.encounters.unfinished(), key=key))


def under_way(viewer: Viewer, key: str) -> Lineup:
    """Like `lineup_of`, but a plan stands for its run, if one is unfinished."""
    lineup = lineup_of(viewer, key)
    runs = viewer.campaign.encounters.unfinished().filter(plan=key)
    return Lineup.load(run) if lineup.encounter.is_plan and (run := runs.first()) else lineup


def combatant_of(viewer: Viewer, fight: str, key: str) -> tuple[Lineup, Character]:
    """A fight, and someone in it whose sheet the viewer holds."""
    lineup = lineup_of(viewer, fight)
    [character] = pick([key], (c for c in lineup.characters.values() if c.is_held_by(viewer)))
    return lineup, character


def entry_of(viewer: Viewer, key: str) -> Entry:
    return find(Entry.objects.visible_to(viewer), key=key)


def _at_the_table(viewer: Viewer) -> dict[str, Character]:
    table = TableState.of(viewer.campaign)
    idle = (each for each in table.party_and_companions if not table.is_fighting(each))
    seen = table.lineup.seen_by(viewer) if table.lineup else ()
    return {each.key: each for each in (*idle, *seen)}


def _npcs(viewer: Viewer) -> QuerySet[Character]:
    return viewer.campaign.characters.in_play().filter(kind=Character.Kind.NPC)
