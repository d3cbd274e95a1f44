"""How the dice have treated each player, from the rolls that one viewer may see.

Postgres does the counting. Years of rolls would hold up every table in this process for seconds.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable
from copy import deepcopy
from dataclasses import dataclass, field, replace
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache
from django.db import connection
from django.db.models import Q

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from journal.history.filters import part_is_seen

SIDES = (4, 6, 8, 10, 12, 20, 100)
# Fair dice land within this many standard deviations of the odds 19 times in 20.
USUAL = 1.96
# Below this variance, the bell curve says little about the count of successes.
LEAST_VARIANCE = 2.5
MOST_TALLIES = 100  # In each process.
REFEREE = ""  # In place of a member's key, for creatures and NPCs.

ROLLS = """
    WITH roll AS (
        SELECT part, coalesce(rollers->>coalesce(part->>'character', ''), '') AS who
        FROM ({entries}) entry (facts, rollers, number),
            jsonb_array_elements(facts->'parts') part
        WHERE part->>'type' = 'roll' AND {seen}
    )
"""
CHANCES = """
    SELECT who, count(*) FILTER (WHERE part ? 'typed'), count(chance),
        count(chance) FILTER (WHERE (part->'passed')::boolean),
        coalesce(sum(chance), 0), coalesce(sum(chance * (1 - chance)), 0)
    FROM roll, LATERAL (
        SELECT CASE WHEN part ? 'passed' AND NOT part ? 'typed' THEN (part->'chance')::float END
    ) c (chance)
    GROUP BY 1
"""
FACES = """
    SELECT who, (die->'sides')::int, face::int, count(*)
    FROM roll, jsonb_array_elements(part->'dice') die, jsonb_array_elements(die->'faces') face
    WHERE NOT part ? 'typed'
    GROUP BY 1, 2, 3
"""


@dataclass
class Luck:
    name: str = ""
    typed: int = 0  # Rolls of physical dice, which no other figure counts.
    tries: int = 0
    successes: int = 0
    expected: float = 0
    variance: float = 0
    faces: dict[int, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, typed: int, tries: int, successes: int, expected: float, variance: float) -> None:
        self.typed += typed
        self.tries += tries
        self.successes += successes
        self.expected += expected
        self.variance += variance

    @property
    def deviations(self) -> float:
        return (self.successes - self.expected) / math.sqrt(self.variance) if self.variance else 0

    @property
    def verdict(self) -> str:
        if self.variance < LEAST_VARIANCE:
            return "Too few to tell"
        if abs(self.deviations) <= USUAL:
            return "As the odds say"
        return "Lucky" if self.deviations > 0 else "Unlucky"


class Tally(NamedTuple):
    """Each roller's luck in a log, up to its entry with this number and key."""

    lucks: dict[str, Luck]
    number: int
    key: str


NOTHING = Tally({}, 0, "")
_tallies: LRUCache[Hashable, Tally] = LRUCache(MOST_TALLIES)
_lock = Lock()


def luck_of_all(viewer: Viewer, span: Q) -> list[Luck]:
    lucks = _tallied(viewer, span)
    names = dict(viewer.campaign.members.values_list("key", "name"))
    names[REFEREE] = "Creatures and NPCs"
    return [replace(lucks[key], name=name) for key, name in names.items() if key in lucks]


def _tallied(viewer: Viewer, span: Q) -> dict[str, Luck]:
    """Neither a ruling nor an undo changes how the dice fell, so each entry is counted once."""
    campaign = viewer.campaign
    whose = campaign.pk, viewer.is_rm or frozenset(viewer.since.items()), span
    with _lock:
        last = _tallies.get(whose, NOTHING)
    ends = campaign.entries.filter(number__in=[last.number, campaign.length])
    keys = dict(ends.values_list("number", "key"))
    if keys.get(last.number) != last.key:
        last = NOTHING  # That was another log, from before a backup was restored.
    lucks = defaultdict(Luck, deepcopy(last.lucks))
    if last.number < campaign.length:
        new = span & Q(number__gt=last.number, number__lte=campaign.length)
        for who, *figures in _ask(viewer, new, CHANCES):
            lucks[who].add(*figures)
        for who, sides, face, times in _ask(viewer, new, FACES):
            lucks[who].faces[sides][face] += times
        with _lock:
            _tallies[whose] = Tally(deepcopy(lucks), campaign.length, keys.get(campaign.length, ""))
    return lucks


def _ask(viewer: Viewer, span: Q, question: str) -> list[tuple[Any, ...]]:
    # A reveal repeats its original's rolls, so it counts only for those who cannot see that one.
    fresh = ~Q(kind=EntryKind.REVEAL)
    if not viewer.is_rm:
        fresh |= ~Q(about__in=Entry.objects.visible_to(viewer).exclude(audience=Audience.PUBLIC))
    entries = Entry.objects.visible_to(viewer).filter(span, fresh)
    sql, values = entries.values("facts", "rollers", "number").query.sql_with_params()
    seen, keys = part_is_seen(viewer)
    with connection.cursor() as cursor:
        cursor.execute(ROLLS.format(entries=sql, seen=seen) + question, [*values, keys])
        return list(cursor.fetchall())
