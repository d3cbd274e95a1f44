"""A sheet's XP and levels over time, laid out for drawing."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from django.db.models import QuerySet

from characters.models import XpEntry

MOST_STEPS = 200


class Moment(NamedTuple):
    """The totals after one log entry."""

    at: datetime
    clock: int
    xp: int
    level: int


class Curve(NamedTuple):
    title: str
    path: str  # In a box 100 wide and 100 high.
    top: int
    first: int
    last: int
    highest: int


def moments(rows: QuerySet[XpEntry], since: int = 0) -> list[Moment]:
    """Those after entry number `since`. A long log is thinned evenly, and keeps both its ends."""
    every = list(_totals(rows, since))
    if len(every) <= MOST_STEPS:
        return every
    return [every[step * (len(every) - 1) // (MOST_STEPS - 1)] for step in range(MOST_STEPS)]


def curve(title: str, values: Sequence[int]) -> Curve:
    """Steps have equal widths, so the real time between game nights leaves no gaps."""
    highest = max(values)
    top = _round_up(highest)
    width = 100 / len(values)
    heights = [100 - 100 * max(0, value) / top for value in values]
    steps = "".join(f"V{y:.1f}H{(i + 1) * width:.1f}" for i, y in enumerate(heights))
    return Curve(title, f"M0 {heights[0]:.1f}{steps}", top, values[0], values[-1], highest)


def _totals(rows: QuerySet[XpEntry], since: int) -> Iterator[Moment]:
    xp, levels = 0, {}
    columns = ("entry__number", "entry__at", "entry__clock", "track", "amount", "level")
    movements = rows.order_by("id").values_list(*columns)
    for (number, at, clock), of_entry in groupby(movements, key=itemgetter(0, 1, 2)):
        for *_, track, amount, level in of_entry:
            xp += amount
            levels[track] = level or 0
        if number > since:
            yield Moment(at, clock, xp, sum(levels.values()))


def _round_up(value: int) -> int:
    """The top of an axis that fits the value, and has a round number half-way up."""
    step = 2 * int(10 ** max(0, len(str(abs(value) // 2)) - 1))
    return max(step, -(-value // step) * step)
