"""Rolling a handful: identical dice with their modifiers, such as `4d6ro1kh3`."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from rules.dice import Dice
from rules.fields import Record
from rules.report import Die

FATE_SIDES = 3


class Faces(NamedTuple):
    """The faces that a modifier applies to."""

    how: str  # ">=", "<=" or "=".
    number: int

    def hold(self, face: int) -> bool:
        if self.how == "=":
            return face == self.number
        return face >= self.number if self.how == ">=" else face <= self.number

    def __str__(self) -> str:
        return f"{self.number}{ {'>=': ' or more', '<=': ' or less'}.get(self.how, '') }"


class Again(NamedTuple):
    """When a die is thrown again."""

    on: Faces
    once: bool = False
    joins: bool = False  # An explosion adds to its own die, and is not a new one.
    wanes: bool = False  # Each explosion is worth one less than it shows.


class Select(NamedTuple):
    how: str  # "kh", "kl", "dh" or "dl".
    number: int

    def dropped(self, values: Sequence[int | Fraction]) -> list[int]:
        """The indexes in `values` to drop."""
        ranked = sorted(range(len(values)), key=values.__getitem__, reverse=self.how[1] == "h")
        return ranked[self.number :] if self.how[0] == "k" else ranked[: self.number]

    def __str__(self) -> str:
        verb = "keep" if self.how[0] == "k" else "drop"
        return f"{verb} the {'highest' if self.how[1] == 'h' else 'lowest'} {self.number}"


class _Fallen(NamedTuple):
    faces: tuple[int, ...]
    value: int | None  # None once it has been rerolled.


class Handful(Record, frozen=True, kw_only=True):
    """Modifiers apply in the order of these fields, whatever order they were typed in."""

    spelling: str
    number: int
    sides: int
    fate: bool = False
    reroll: Again | None = None
    explode: Again | None = None
    least: int | None = None
    most: int | None = None
    select: Select | None = None
    target: Faces | None = None
    botch: Faces | None = None

    def __str__(self) -> str:
        return self.spelling

    def explained(self) -> list[str]:
        """Its modifiers in words, since tables differ on what their signs mean."""
        said = [
            f"{verb} {again.on}{' once' * again.once}"
            for verb, again in (("reroll", self.reroll), ("explode on", self.explode))
            if again
        ]
        phrases = {
            "each die at least {}": self.least,
            "each die at most {}": self.most,
            "{}": self.select,
            "count each {}": self.target,
            "take one off for each {}": self.botch,
        }
        return said + [words.format(what) for words, what in phrases.items() if what is not None]

    def throw(self, dice: Dice) -> tuple[list[Die], int]:
        """Every die that fell, and what they come to."""
        fallen = [each for _ in range(self.number) for each in self._one(dice)]
        values = {i: self._bounded(f.value) for i, f in enumerate(fallen) if f.value is not None}
        if self.select:
            places = list(values)
            for dropped in self.select.dropped(list(values.values())):
                del values[places[dropped]]
        shown = [
            Die(self.sides, each.faces, self._mark(values.get(i)), self.fate)
            for i, each in enumerate(fallen)
        ]
        return shown, sum(map(self._worth, values.values()))

    def worth_of(self, value: int) -> int:
        """What a kept die that came to this adds to the total."""
        return self._worth(self._bounded(value))

    def _one(self, dice: Dice) -> list[_Fallen]:
        spent: list[_Fallen] = []
        face = dice.roll(self.sides)
        while self.reroll and self.reroll.on.hold(face) and not (self.reroll.once and spent):
            spent.append(_Fallen((face,), None))
            face = dice.roll(self.sides)
        if not (explode := self.explode):
            return [*spent, _Fallen((face,), face - 2 if self.fate else face)]
        faces = [face]
        while explode.on.hold(faces[-1]) and not (explode.once and len(faces) > 1):
            faces.append(dice.roll(self.sides))
        values = [face, *(later - explode.wanes for later in faces[1:])]
        if explode.joins:
            return [*spent, _Fallen(tuple(faces), sum(values))]
        return spent + [_Fallen((f,), value) for f, value in zip(faces, values, strict=True)]

    def _bounded(self, value: int) -> int:
        value = value if self.least is None else max(value, self.least)
        return value if self.most is None else min(value, self.most)

    def _mark(self, value: int | None) -> Literal["", "hit", "miss", "dropped"]:
        if value is None:
            return "dropped"
        if self.target is None:
            return ""
        return "hit" if self.target.hold(value) else "miss"

    def _worth(self, value: int) -> int:
        if self.target is None:
            return value
        return self.target.hold(value) - bool(self.botch and self.botch.hold(value))
