"""The rulebook's tables. What they give is looked up each time, and never stored."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

LEAST, MOST = 1, 13


@dataclass(frozen=True)
class Table:
    rows: Mapping[int, int]  # Each band's value, by the band's highest score.

    def __getitem__(self, score: int) -> int:
        return next(value for highest, value in self.rows.items() if score <= highest)

    def bands(self) -> Iterator[tuple[range, int]]:
        lowest = LEAST
        for highest, value in self.rows.items():
            yield range(lowest, highest + 1), value
            lowest = highest + 1


# By Dexterity.
TARGET_NUMBER = Table({3: 2, 6: 3, 10: 4, 12: 5, 13: 6})
BOW_ATTACKS = Table({5: 1, 9: 2, 13: 3})

# By Strength.
CROSSBOW_ATTACKS = Table({7: 1, 13: 2})
DAMAGE_BONUS = Table({5: 0, 10: 1, 13: 2})

# By Wisdom. The jump from 50 points to 60 is as printed.
SPELLS = Table({3: 1, 5: 2, 7: 3, 9: 4, 11: 5, 13: 6})
CHARACTER_POINTS = Table({3: 40, 5: 45, 7: 50, 9: 60, 11: 65, 13: 70})
WEAPON_SKILLS = Table({3: 1, 5: 2, 7: 3, 9: 4, 11: 5, 13: 6})

# By Toughness.
HEAD_AND_LIMB_WOUNDS = Table({3: 3, 5: 4, 7: 5, 9: 6, 11: 7, 13: 8})
CHEST_WOUNDS = Table({3: 5, 5: 6, 7: 7, 9: 8, 11: 9, 13: 10})
