"""The exact chance of each total that a handful of dice can come to."""

import operator
from collections import defaultdict
from collections.abc import Callable
from math import comb
from typing import Any

from rules.notation.handful import Handful

# A die that rolls on for ever is followed until it is this unlikely.
NEGLIGIBLE = 1e-13

Chances = dict[Any, float]


class TooManyOutcomes(Exception):
    pass


class Effort:
    """Counts the steps of a calculation, so that a huge one stops early on any machine."""

    def __init__(self, steps: int) -> None:
        self._left = steps

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooManyOutcomes

    def combined(self, ours: Chances, theirs: Chances, how: Callable[[Any, Any], Any]) -> Chances:
        """The chances of `how` applied to two independent values."""
        self.spend(len(ours) * len(theirs))
        found: Chances = defaultdict(float)
        for one, p in ours.items():
            for other, q in theirs.items():
                found[how(one, other)] += p * q
        return found


def mapped(chances: Chances, how: Callable[[Any], Any]) -> Chances:
    found: Chances = defaultdict(float)
    for value, p in chances.items():
        found[how(value)] += p
    return found


def of_handful(handful: Handful, effort: Effort) -> Chances:
    explode = handful.explode
    if explode and not explode.joins:
        if handful.select:  # It would choose among any number of dice.
            raise TooManyOutcomes
        one = _one_die(handful, effort, handful.worth_of)
    elif handful.select:
        return _selected(handful, _one_die(handful, effort, int), effort)
    else:
        one = mapped(_one_die(handful, effort, int), handful.worth_of)
    total: Chances = {0: 1.0}
    for _ in range(handful.number):
        total = effort.combined(total, one, operator.add)
    return total


def _first_face(handful: Handful) -> Chances:
    sides, reroll = handful.sides, handful.reroll
    faces = range(1, sides + 1)
    kept = {face for face in faces if not (reroll and reroll.on.hold(face))}
    if reroll and reroll.once:
        again = 1 - len(kept) / sides
        return {face: ((face in kept) + again) / sides for face in faces}
    return dict.fromkeys(sorted(kept), 1 / len(kept))


def _one_die(handful: Handful, effort: Effort, worth: Callable[[int], int]) -> Chances:
    """The sum of the `worth` of a die's face, and of each face that it explodes into."""
    first, explode = _first_face(handful), handful.explode
    effort.spend(handful.sides)
    if not explode:
        return mapped(first, lambda face: worth(face - 2 * handful.fate))
    ended = mapped({face: p for face, p in first.items() if not explode.on.hold(face)}, worth)
    going = mapped({face: p for face, p in first.items() if explode.on.hold(face)}, worth)
    later = dict.fromkeys(range(1, handful.sides + 1), 1 / handful.sides)
    again = {face: p for face, p in later.items() if explode.on.hold(face) and not explode.once}
    last = {face: p for face, p in later.items() if face not in again}

    def plus(total: int, face: int) -> int:
        return total + worth(face - explode.wanes)

    while sum(going.values()) > NEGLIGIBLE:
        for total, p in effort.combined(going, last, plus).items():
            ended[total] += p
        going = effort.combined(going, again, plus)
    return ended


def _selected(handful: Handful, one: Chances, effort: Effort) -> Chances:
    """Deals the dice out to each value in turn, starting with the values that are kept first."""
    assert handful.select is not None
    how, number = handful.select
    keep = number if how[0] == "k" else handful.number - number
    states = {(0, 0): 1.0}  # By how many dice have a value so far, and what the kept ones add.
    for value in sorted(one, reverse=how in ("kh", "dl")):
        before, states = states, defaultdict(float)
        for (dealt, total), p in before.items():
            left = handful.number - dealt
            effort.spend(left + 1)
            for more in range(left + 1):
                gain = handful.worth_of(value) * max(0, min(more, keep - dealt))
                states[dealt + more, total + gain] += p * comb(left, more) * one[value] ** more
    return {total: p for (dealt, total), p in states.items() if dealt == handful.number}
