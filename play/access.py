"""Looking up keys among what a viewer may use. A hidden key is refused like an unknown one."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from msgspec import Meta

from campaigns.commands import Key
from campaigns.models import Entry
from campaigns.refusals import NotFound, find, find_in
from campaigns.viewer import Viewer
from characters.models import Character
from play.combat.lineup import Lineup
from play.table import TableState

Keys = Annotated[Sequence[Key], Meta(max_length=1000)]
SomeKeys = Annotated[Sequence[Key], Meta(min_length=1, max_length=1000)]


def keys_of(characters: Iterable[Character]) -> list[str]:
    return [character.key for character in characters]


def pick(keys: Iterable[str], among: Iterable[Character]) -> list[Character]:
    """The character for each distinct key. `among` must hold only those the viewer may use."""
    by_key = {character.key: character for character in among}
    return [find_in(by_key, key) for key in dict.fromkeys(keys)]


def present_among(viewer: Viewer, keys: Iterable[str]) -> list[Character]:
    """Those with these keys whom the viewer can act on. It loads no NPC who is not among them."""
    table, wanted = TableState.of(viewer.campaign), set(keys)
    idle = (each for each in table.party if not table.is_fighting(each))
    seen = table.lineup.seen_by(viewer) if table.lineup else ()
    found = {each.key: each for each in (*idle, *seen) if each.key in wanted}
    if viewer.is_rm and (others := wanted - found.keys()):
        npcs = viewer.campaign.characters.in_play().filter(kind=Character.Kind.NPC)
        return [*found.values(), *npcs.filter(key__in=others)]
    return list(found.values())


def playing(viewer: Viewer, key: str) -> tuple[TableState, Character]:
    """The table, and a finished character with whom the viewer may act at it."""
    table = TableState.of(viewer.campaign)
    held = viewer.campaign.characters.held_by
    character = table.characters.get(key) or find(held(viewer), key=key)
    if not character.is_held_by(viewer) or character.status == Character.Status.DRAFT:
        raise NotFound
    return table, character


def lineup_of(viewer: Viewer, key: str) -> Lineup:
    """An unfinished fight. Players can use only the running one."""
    if not viewer.is_rm and key != viewer.campaign.fight:
        raise NotFound
    return Lineup.load(find(viewer.campaign.encounters.unfinished(), key=key))


def combatant_of(viewer: Viewer, fight: str, key: str) -> tuple[Lineup, Character]:
    """A fight, and someone in it whose sheet the viewer holds."""
    lineup = lineup_of(viewer, fight)
    [character] = pick([key], (c for c in lineup.characters.values() if c.is_held_by(viewer)))
    return lineup, character


def entry_of(viewer: Viewer, key: str) -> Entry:
    return find(Entry.objects.visible_to(viewer), key=key)
