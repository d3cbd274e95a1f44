"""Sources of die faces. Rules are given one, and never call `random` themselves."""

import random
from collections import deque
from collections.abc import Iterable, Sequence

from rules.refusal import Refusal

BUDGET = 20_000


class Dice:
    """The operating system's randomness or, given a seed, a repeatable sequence."""

    typed = False

    def __init__(self, seed: int | None = None, budget: int = BUDGET) -> None:
        self._random = random.SystemRandom() if seed is None else random.Random(seed)
        self._left = budget

    def roll(self, sides: int) -> int:
        self._left -= 1
        if self._left < 0:
            raise Refusal("That takes too many dice. Try it in smaller steps.")
        return self._random.randrange(sides) + 1

    def pick(self, choices: Sequence[str]) -> str:
        """One at random. No die is rolled for a single choice."""
        return choices[self.roll(len(choices)) - 1 if len(choices) > 1 else 0]


class MiddlingDice(Dice):
    """Every die shows its average, rounded up."""

    def roll(self, sides: int) -> int:
        return sides // 2 + 1


class TypedDice(Dice):
    """Faces given in advance: physical dice that someone typed in, or a test's script."""

    typed = True

    def __init__(self, faces: Iterable[int]) -> None:
        self._faces = deque(faces)
        self._given = len(self._faces)

    def roll(self, sides: int) -> int:
        if not self._faces:
            raise Refusal(f"This roll needs more faces than the {self._given} you typed.")
        face = self._faces.popleft()
        if face == 0 and sides in (10, 100):  # Such dice show their highest face as 0 or 00.
            return sides
        if not 1 <= face <= sides:
            raise Refusal(f"A d{sides} cannot show {face}.")
        return face

    def check_all_used(self) -> None:
        if self._faces:
            used = self._given - len(self._faces)
            raise Refusal(f"You typed {self._given} faces, but this roll uses {used}.")
