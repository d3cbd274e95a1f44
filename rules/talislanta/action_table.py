"""The Action Table: what a modified d20 means, and how likely each meaning is."""

from enum import Enum
from typing import NamedTuple

from rules.report import Tone
from rules.talislanta.house import House
from rules.words import minus

SIDES = 20


class Result(Enum):
    MISHAP = "Mishap"
    FAILURE = "Failure"
    PARTIAL = "Partial success"
    FULL = "Full success"
    CRITICAL = "Critical success"

    @property
    def succeeds(self) -> bool:
        """At least in part."""
        return self not in (Result.MISHAP, Result.FAILURE)

    @property
    def tone(self) -> Tone:
        if self is Result.PARTIAL:
            return "mixed"
        return "good" if self.succeeds else "bad"


class Band(NamedTuple):
    """A row of the table. The first has no lowest total, and the last no highest."""

    result: Result
    lowest: int | None
    highest: int | None

    @property
    def totals(self) -> str:
        """'0 or less', '1 to 5', '20 or more'."""
        ends = [minus(end) for end in (self.lowest, self.highest) if end is not None]
        if len(ends) == 1:
            return f"{ends[0]} or {'less' if self.lowest is None else 'more'}"
        return ends[0] if self.lowest == self.highest else " to ".join(ends)


def bands(house: House) -> list[Band]:
    starts = (house.failure_from, house.partial_from, house.full_from, house.critical_from)
    ends = (start - 1 for start in starts)
    return [Band(*row) for row in zip(Result, (None, *starts), (*ends, None), strict=True)]


def result_of(house: House, total: int) -> Result:
    return next(b.result for b in bands(house) if b.highest is None or total <= b.highest)


def odds(house: House, modifier: int) -> dict[Result, float]:
    """The exact chance of every result, from mishap to critical success."""
    results = _by_face(house, modifier)
    return {result: results.count(result) / SIDES for result in Result}


def chance(house: House, modifier: int) -> float:
    """Of a partial success or better."""
    return sum(result.succeeds for result in _by_face(house, modifier)) / SIDES


def _by_face(house: House, modifier: int) -> list[Result]:
    return [result_of(house, face + modifier) for face in range(1, SIDES + 1)]
