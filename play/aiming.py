"""Whom a dialog offers as targets, and whom it starts on."""

from collections.abc import Mapping
from typing import Any

from campaigns.viewer import Viewer
from characters import catalogue
from characters.models import Character
from play.access import present
from play.table import TableState
from rules.abilities.leanings import Leaning, is_safe_for_user, leaning
from rules.effects import EFFECT, Effect
from rules.refusal import Refusal

CHOOSE = "Choose a target."
NOBODY = "nobody"  # In place of a target's key: a door, say, or someone who has no sheet.


def known_effects(viewer: Viewer) -> Mapping[str, Effect]:
    """Secret ones are left out, or a dialog's first target would give away what they do."""
    return catalogue.shelves(viewer, EFFECT)[EFFECT]


def leaning_of(viewer: Viewer, thing: Any) -> Leaning:
    return leaning(thing, known_effects(viewer))


def insist_safe_for_user(viewer: Viewer, thing: Any) -> None:
    """For when no target is named: refuses a thing that might harm its user."""
    if not is_safe_for_user(thing, known_effects(viewer)):
        raise Refusal(CHOOSE)


def in_reach(viewer: Viewer, user: Character, leans: Leaning) -> list[Character]:
    """Who can be targeted, the user included. The likeliest come first, as a long list is cut."""
    table = TableState.of(viewer.campaign)
    if not table.is_fighting(user):
        others = [c for c in present(viewer) if c.key != user.key and not c.condition.gone]
    else:
        lineup = table.fighting()
        others = lineup.targets_for(viewer, user.key)
        if leans is not Leaning.HARMS:
            others.sort(key=lambda other: lineup.opposes(user.key, other.key))
    return [*others, user] if leans is Leaning.HARMS else [user, *others]


def first_targets(viewer: Viewer, user: Character, leans: Leaning) -> list[str]:
    """What helps starts on its user, and what harms on a foe. With none, the choice is open."""
    if leans is Leaning.EITHER:
        return []
    if leans is Leaning.HELPS:
        return [user.key]
    table = TableState.of(viewer.campaign)
    if leans is Leaning.NEITHER or not table.is_fighting(user):
        return [NOBODY]
    lineup = table.fighting()
    foes = _foes(viewer, user)
    foes.sort(key=lambda c: (not c.condition.able, lineup.is_hidden(c.key)))
    return [c.key for c in foes[:1]]


def all_foes(viewer: Viewer, user: Character) -> list[str]:
    """The keys of those who are standing and in sight. Outside a fight there are none."""
    table = TableState.of(viewer.campaign)
    if not table.is_fighting(user):
        return []
    standing = (c.key for c in _foes(viewer, user) if c.condition.able)
    return [key for key in standing if not table.fighting().is_hidden(key)]


def _foes(viewer: Viewer, user: Character) -> list[Character]:
    lineup = TableState.of(viewer.campaign).fighting()
    return [c for c in lineup.targets_for(viewer, user.key) if lineup.opposes(user.key, c.key)]
