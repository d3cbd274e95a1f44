"""Copies of a creature are numbered in the order in which the players see them.

So no gap tells of one that is hidden, and a name that they have seen is never changed or reused.
"""

import re
from itertools import count

from msgspec import structs

from campaigns.writing import Action
from play.combat.lineup import Lineup
from play.models import Encounter
from rules.report import RM, Line


def renumber(action: Action, lineup: Lineup) -> dict[str, Line]:
    """Call this before logging that anyone appears, and before anyone leaves the players' view.

    Returns a line for the RM about each renamed creature, by key.
    """
    known, renamed = lineup.fight.seen, {}
    for creature in {each.copy_of for each in lineup.fight.combatants.values()} - {""}:
        pattern = _numbered(creature)
        free = [
            key
            for key, character in lineup.characters.items()
            if lineup.fight.combatants[key].copy_of == creature
            and key not in known.values()
            and pattern.fullmatch(character.name)
        ]
        fixed = [*known, *(c.name for key, c in lineup.characters.items() if key not in free)]
        taken = [int(match[1] or 1) for name in fixed if (match := pattern.fullmatch(name))]
        free.sort(key=lambda key: (lineup.is_hidden(key), lineup.characters[key].pk))
        in_view = sum(not lineup.is_hidden(key) for key in free) or len(free)
        for key, number in zip(free, count(max(taken, default=0) + 1), strict=False):
            alone = number == in_view == 1
            character = lineup.characters[key]
            was, character.name = character.name, creature if alone else f"{creature} {number}"
            if was != character.name:
                renamed[key] = Line(f"{was}, unseen so far, is now {character.name}.", "", RM)
            action.change(character)
    if lineup.encounter.status != Encounter.Status.PREPARED:
        seen = {c.name: key for key, c in lineup.characters.items() if not lineup.is_hidden(key)}
        lineup.fight = structs.replace(lineup.fight, seen=seen | known)
    return renamed


def rename_copies(lineup: Lineup, was: str, name: str) -> None:
    """Give a creature's copies its new name. They keep their numbers, or names of their own."""
    for key, character in lineup.characters.items():
        if lineup.fight.combatants[key].copy_of == was:
            lineup.fight = lineup.fight.changing(key, copy_of=name)
            if _numbered(was).fullmatch(character.name):
                character.name = name + character.name.removeprefix(was)


def _numbered(creature: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(creature)}(?: (\d{{1,4}}))?")
