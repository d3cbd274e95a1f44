"""The game's two rolls, before they are made: their terms, exact odds and dice."""

from functools import cache

from rules.dice import Dice
from rules.effects import Adjustment, adjustment
from rules.fields import Record, key_for
from rules.report import Die, Roll
from rules.terrisi.attributes import SHORT, TITLES, AttributeName
from rules.terrisi.sheet import Sheet
from rules.words import count


class Pool(Record, frozen=True, kw_only=True):
    """Each d6 at or above the target is a hit."""

    dice: int
    target: int
    needed: int = 1
    sixes: int = 1  # The hits that a 6 counts as.
    effects: str = ""  # Describes the effects included in `dice` and `target`.

    @property
    def chance(self) -> float:
        every: int = 6**self.dice
        return sum(ways_of(self.dice, self.target, self.sixes)[self.needed :]) / every

    @property
    def _aside(self) -> str:
        notes = filter(None, ["a 6 counts twice" if self.sixes > 1 else "", self.effects])
        return Adjustment(0, "; ".join(notes)).aside

    @property
    def terms(self) -> str:
        """'7 dice at 4+, needing 2 hits'."""
        dice = count(self.dice, "die", "dice")
        return f"{dice} at {self.target}+, needing {count(self.needed, 'hit')}{self._aside}"

    def roll(self, dice: Dice, subject: str) -> Roll:
        faces = [dice.roll(6) for _ in range(self.dice)]
        hits = sum(_worth(face, self.target, self.sixes) for face in faces)
        return Roll(
            name="",
            subject=subject,
            dice=tuple(Die(6, (f,), "hit" if f >= self.target else "miss") for f in faces),
            arithmetic=f"Needed {count(self.needed, 'hit')} at {self.target}+, and got {hits}"
            + self._aside,
            passed=hits >= self.needed,
            chance=self.chance,
            numbers={"target": self.target, "needed": self.needed, "successes": hits},
            typed=dice.typed,
        )


class Percentile(Record, frozen=True, kw_only=True):
    """Two d10, passing at or under the threshold."""

    threshold: int
    effects: str = ""  # Describes the effects included in `threshold`.

    @property
    def chance(self) -> float:
        return max(0, min(100, self.threshold)) / 100

    @property
    def terms(self) -> str:
        return f"{max(0, self.threshold)} or under{Adjustment(0, self.effects).aside}"

    def roll(self, dice: Dice, subject: str) -> Roll:
        tens, ones = dice.roll(10), dice.roll(10)
        total, nought = reading(tens, ones), " (a 10 is a 0)" * (10 in (tens, ones))
        return Roll(
            name="",
            subject=subject,
            dice=(Die(10, (tens,)), Die(10, (ones,))),
            arithmetic=f"{tens} and {ones} read {total}{nought}, needing {self.terms}",
            passed=total <= self.threshold,
            chance=self.chance,
            numbers={"target": self.threshold, "total": total},
            typed=dice.typed,
        )


def reading(tens: int, ones: int) -> int:
    """A d10's tenth face is its 0, and two of those are 100."""
    return tens % 10 * 10 + ones % 10 or 100


def pool_of(sheet: Sheet, attribute: AttributeName, target: int, needed: int = 1) -> Pool:
    """An attribute's dice, with those that effects add or take. One always remains."""
    names = map(key_for, (TITLES[attribute], SHORT[attribute]))
    effects = adjustment(sheet, "checks", *names)
    dice = max(1, sheet.attributes.of(attribute) + effects.total)
    return Pool(dice=dice, target=target, needed=needed, effects=effects.words)


def _worth(face: int, target: int, sixes: int) -> int:
    return 0 if face < target else sixes if face == 6 else 1


@cache
def ways_of(dice: int, target: int, sixes: int) -> tuple[int, ...]:
    """In how many ways the dice give each number of hits."""
    ways = [1] + [0] * (dice * sixes)
    for _ in range(dice):
        before, ways = ways, [0] * len(ways)
        for worth in (_worth(face, target, sixes) for face in range(1, 7)):
            for hits in range(worth, len(ways)):
                ways[hits] += before[hits - worth]
    return tuple(ways)
