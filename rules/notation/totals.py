"""Every total that a formula can come to."""

import math
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple

from rules.notation.formula import (
    OPERATORS,
    Formula,
    Group,
    Negative,
    Operation,
    Tagged,
    handfuls,
)
from rules.notation.handful import Handful

MOST_STEPS = 20_000
STEPS_IN_FRACTION = 10
EXPLOSIONS = 3  # Of one die. They can go on for ever, so its totals are only listed so far.

Values = Collection[Any]  # Whole numbers, and fractions once something has been divided.


class Totals(NamedTuple):
    listed: tuple[int, ...]  # In order.
    is_endless: bool  # Exploding dice can also give totals that are not listed.


class _TooMany(Exception):
    pass


@lru_cache(maxsize=64)
def totals(formula: Formula) -> Totals | None:
    """None if they are too many to work out."""
    try:
        listed = _Working(EXPLOSIONS).totals(formula)
        if not listed or not any(each.explode for each in handfuls(formula)):
            return Totals(listed, False) if listed else None
        further = _Working(2 * EXPLOSIONS).totals(formula)
    except _TooMany:
        return None
    return Totals(tuple(n for n in further if listed[0] <= n <= listed[-1]), further != listed)


class _Working:
    def __init__(self, explosions: int) -> None:
        self.explosions, self._steps = explosions, MOST_STEPS

    def totals(self, formula: Formula) -> tuple[int, ...]:
        return tuple(sorted(set(map(math.floor, self._values(formula)))))

    def _values(self, formula: Formula) -> Values:
        match formula:
            case Decimal():
                return {Fraction(formula) if formula % 1 else int(formula)}
            case Handful():
                return self._handful(formula)
            case Negative(inner):
                return {-value for value in self._values(inner)}
            case Tagged(inner):
                return self._values(inner)
            case Operation(left, sign, right):
                return self._operated(self._values(left), sign, self._values(right))
            case Group():
                return self._group(formula)
        raise TypeError(f"A roll cannot have {formula}.")

    def _operated(self, lefts: Values, sign: str, rights: Values) -> Values:
        if sign in ("÷", "//", "%"):
            rights = {Fraction(value) for value in rights if value}
        are_whole = all(isinstance(value, int) for value in (*lefts, *rights))
        self._spend(len(lefts) * len(rights) * (1 if are_whole else STEPS_IN_FRACTION))
        return {OPERATORS[sign](a, b) for a in lefts for b in rights}

    def _group(self, group: Group) -> Values:
        members = [self._values(member) for member in group.members]
        self._spend(math.prod(map(len, members)) * len(members))
        return set(map(group.total, product(*members)))

    def _handful(self, handful: Handful) -> Values:
        """A dropped die can tie with a kept one, so only the number of kept dice matters."""
        kept, select = handful.number, handful.select
        if select and handful.explode and not handful.explode.joins:
            raise _TooMany
        if select:
            kept = select.number if select.how[0] == "k" else kept - select.number
        one = self._die(handful)
        if one and len(one) == max(one) - min(one) + 1:
            self._spend(kept * len(one))
            return range(kept * min(one), kept * max(one) + 1)
        sums: Values = {0}
        for _ in range(kept):
            sums = self._operated(sums, "+", one)
        return sums

    def _die(self, handful: Handful) -> Values:
        """What one die can be worth, with all that it explodes into."""
        reroll, explode, every = handful.reroll, handful.explode, range(1, handful.sides + 1)
        faces = [f for f in every if not reroll or reroll.once or not reroll.on.hold(f)]
        if not explode:
            return {handful.worth_of(face - 2 * handful.fate) for face in faces}
        worth = (lambda value: value) if explode.joins else handful.worth_of
        ended = {worth(face) for face in faces if not explode.on.hold(face)}
        going: Values = {worth(face) for face in faces if explode.on.hold(face)}
        again = {worth(f - explode.wanes) for f in every if explode.on.hold(f)}
        last = {worth(f - explode.wanes) for f in every if explode.once or not explode.on.hold(f)}
        for _ in range(1 if explode.once else self.explosions):
            ended.update(self._operated(going, "+", last))
            going = self._operated(going, "+", again)
        return set(map(handful.worth_of, ended)) if explode.joins else ended

    def _spend(self, steps: int) -> None:
        self._steps -= steps
        if self._steps < 0:
            raise _TooMany
