"""The game's two rolls, before they are made: their terms, exact odds and dice."""

from math import comb

from rules.dice import Dice
from rules.fields import Record
from rules.report import Die, Roll
from rules.words import count


class Pool(Record, frozen=True, kw_only=True):
    """Each d6 at or above the target is a hit."""

    dice: int
    target: int
    needed: int = 1

    @property
    def chance(self) -> float:
        hit, miss = 7 - self.target, self.target - 1
        ways: int = sum(
            comb(self.dice, hits) * hit**hits * miss ** (self.dice - hits)
            for hits in range(self.needed, self.dice + 1)
        )
        every: int = 6**self.dice
        return ways / every

    @property
    def terms(self) -> str:
        """'7 dice at 4+, needing 2 hits'."""
        dice = count(self.dice, "die", "dice")
        return f"{dice} at {self.target}+, needing {count(self.needed, 'hit')}"

    def roll(self, dice: Dice, subject: str) -> Roll:
        faces = [dice.roll(6) for _ in range(self.dice)]
        hits = sum(face >= self.target for face in faces)
        return Roll(
            name="",
            subject=subject,
            dice=tuple(Die(6, (f,), "hit" if f >= self.target else "miss") for f in faces),
            arithmetic=f"{count(hits, 'hit')} at {self.target}+, of {self.needed} needed",
            passed=hits >= self.needed,
            chance=self.chance,
            numbers={"target": self.target, "needed": self.needed, "successes": hits},
            typed=dice.typed,
        )


class Percentile(Record, frozen=True, kw_only=True):
    """Two d10, passing at or under the threshold."""

    threshold: int

    @property
    def chance(self) -> float:
        return max(0, min(100, self.threshold)) / 100

    @property
    def terms(self) -> str:
        return f"{max(0, self.threshold)} or under"

    def roll(self, dice: Dice, subject: str) -> Roll:
        tens, ones = dice.roll(10), dice.roll(10)
        total = reading(tens, ones)
        return Roll(
            name="",
            subject=subject,
            dice=(Die(10, (tens,)), Die(10, (ones,))),
            arithmetic=f"{tens % 10} and {ones % 10} read {total}, needing {self.terms}",
            passed=total <= self.threshold,
            chance=self.chance,
            numbers={"target": self.threshold, "total": total},
            typed=dice.typed,
        )


def reading(tens: int, ones: int) -> int:
    """A d10's tenth face is its 0, and two of those are 100."""
    return tens % 10 * 10 + ones % 10 or 100
