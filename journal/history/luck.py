"""How the dice have treated each player, from the rolls that one viewer may see.

Postgres does the counting. Years of rolls would hold up every table in this process for seconds.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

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
REFEREE = ""  # In place of a member's key, for creatures and NPCs.

ROLLS = """
    WITH roll AS (
        SELECT part, coalesce(rollers->>coalesce(part->>'character', ''), '') AS who
        FROM ({entries}) entry (facts, rollers), jsonb_array_elements(facts->'parts') part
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


def luck_of_all(viewer: Viewer, span: Q) -> list[Luck]:
    """Luck is in how the dice fell, so neither a ruling nor an undo changes it."""
    lucks = {who: Luck("", *figures) for who, *figures in _ask(viewer, span, CHANCES)}
    for who, sides, face, times in _ask(viewer, span, FACES):
        if who in lucks:  # Their first roll may have come between the two queries.
            lucks[who].faces[sides][face] += times
    names = dict(viewer.campaign.members.values_list("key", "name"))
    names[REFEREE] = "Creatures and NPCs"
    return [replace(lucks[key], name=name) for key, name in names.items() if key in lucks]


def _ask(viewer: Viewer, span: Q, question: str) -> list[tuple[Any, ...]]:
    # A reveal repeats its original's rolls, so it counts only for those who cannot see that one.
    fresh = ~Q(kind=EntryKind.REVEAL)
    if not viewer.is_rm:
        fresh |= ~Q(about__in=Entry.objects.visible_to(viewer).exclude(audience=Audience.PUBLIC))
    entries = Entry.objects.visible_to(viewer).filter(span, fresh).values("facts", "rollers")
    sql, values = entries.query.sql_with_params()
    seen, keys = part_is_seen(viewer)
    with connection.cursor() as cursor:
        cursor.execute(ROLLS.format(entries=sql, seen=seen) + question, [*values, keys])
        return list(cursor.fetchall())
