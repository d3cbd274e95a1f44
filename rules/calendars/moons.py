"""A moon's phase. It is worked out in exact fractions, so that it never drifts."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from msgspec import structs

from rules.calendars.model import Moon

PHASES = (
    "new", "waxing crescent", "first quarter", "waxing gibbous",
    "full", "waning gibbous", "last quarter", "waning crescent",
)  # fmt: skip


class Phase(NamedTuple):
    moon: str
    eighth: int  # An index of `PHASES`.

    def __str__(self) -> str:
        return f"{self.moon}: {PHASES[self.eighth]}"

    @property
    def is_quarter(self) -> bool:
        """New, full or half. Each of those is on one day of a cycle."""
        return self.eighth % 2 == 0


def phase(moon: Moon, elapsed: int) -> Phase:
    """On the day that begins `elapsed` days after year 1 did."""
    quarter, age = _exact(moon.cycle) / 4, _exact(moon.age) + elapsed
    coming = ceil(age / quarter)
    is_today = coming * quarter < age + 1
    return Phase(moon.name, (2 * coming - (not is_today)) % len(PHASES))


def in_phase(moon: Moon, elapsed: int, eighth: int) -> Moon:
    """The moon, set so that it has this phase at noon of that day."""
    cycle = _exact(moon.cycle)
    age = (cycle * eighth / len(PHASES) - elapsed - Fraction(1, 2)) % cycle
    return structs.replace(moon, age=float(age))


def _exact(number: float) -> Fraction:
    """32.6 as it was typed, and not the nearest binary fraction."""
    return Fraction(str(number))
