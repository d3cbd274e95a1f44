"""Arithmetic over handfuls of dice, and the card that rolling it makes."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from msgspec import structs

from rules.dice import Dice
from rules.fields import Record
from rules.notation.handful import Handful, Select
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import Die, Roll
from rules.words import minus

MOST_FACES = 1000
MOST_TOTAL = 1_000_000_000

OPERATORS: dict[str, Callable[[Fraction, Fraction], Fraction | int]] = {
    "+": operator.add,
    "−": operator.sub,
    "×": operator.mul,
    "÷": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
}
FUNCTIONS: dict[str, Callable[[Fraction], Fraction | int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "round": lambda value: math.floor(value + Fraction(1, 2)),
    "abs": abs,
}


class Operation(Record, frozen=True):
    left: "Formula"
    sign: str
    right: "Formula"

    def __str__(self) -> str:
        return f"{self.left}{self.sign}{self.right}"


class Negative(Record, frozen=True):
    inner: "Formula"

    def __str__(self) -> str:
        return f"−{self.inner}"


class Tagged(Record, frozen=True):
    """A part with a word of its own, as in `2d6[flame]`."""

    inner: "Formula"
    tag: str

    def __str__(self) -> str:
        return f"{self.inner}[{self.tag}]"


class Group(Record, frozen=True):
    """Brackets, whose value is the sum of the members that `select` keeps."""

    members: tuple["Formula", ...]
    select: Select | None = None
    function: str = ""

    def around(self, inside: str) -> str:
        kept = f"{self.select.how}{self.select.number}" if self.select else ""
        return f"{self.function}({inside}){kept}"

    def __str__(self) -> str:
        return self.around(", ".join(map(str, self.members)))

    def total(self, values: Sequence[Any]) -> Any:
        dropped = self.select.dropped(values) if self.select else []
        kept: Any = sum(value for place, value in enumerate(values) if place not in dropped)
        return FUNCTIONS[self.function](kept) if self.function else kept


class Variable(Record, frozen=True):
    """A number from a sheet, which only an ability's amount can have."""

    key: str


class Several(Record, frozen=True):
    """As many dice as `count` comes to, as in `level d6`. This too is only for amounts."""

    count: "Formula"
    each: Handful


Formula = Handful | Decimal | Operation | Negative | Tagged | Group | Variable | Several


class Throw(NamedTuple):
    """One result. A message may ask for several."""

    formula: Formula
    label: str = ""

    def __str__(self) -> str:
        return f"{self.formula} {self.label}".strip()

    def verdict(self, total: int) -> str:
        if not next(handfuls(self.formula)).target:
            return minus(total)
        return f"{minus(total)} success" if total == 1 else f"{minus(total)} successes"


class Request(NamedTuple):
    throws: tuple[Throw, ...]
    label: str = ""

    @property
    def handfuls(self) -> list[Handful]:
        return [each for throw in self.throws for each in handfuls(throw.formula)]

    def __str__(self) -> str:
        return _spelled(self.throws, self.label)


def title_of(name: str, throws: Sequence[Throw | str], label: str = "") -> str:
    return f"{name} rolls {_spelled(throws, label)}"


def _spelled(throws: Sequence[Throw | str], label: str) -> str:
    listed = ", ".join(map(str, throws))
    if len(throws) > 1 and len(set(throws)) == 1:
        listed = f"{throws[0]}, {len(throws)} times"
    return f"{listed}: {label}" if label else listed


def untagged(formula: Formula) -> Formula:
    match formula:
        case Tagged(inner):
            return untagged(inner)
        case Negative(inner):
            return Negative(untagged(inner))
        case Operation(left, sign, right):
            return Operation(untagged(left), sign, untagged(right))
        case Group(members, select, function):
            return Group(tuple(map(untagged, members)), select, function)
    return formula


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and all its parts, from left to right."""
    yield formula
    match formula:
        case Operation(left, _, right) | Several(left, right):
            yield from walk(left)
            yield from walk(right)
        case Negative(inner) | Tagged(inner):
            yield from walk(inner)
        case Group(members):
            for member in members:
                yield from walk(member)


def handfuls(formula: Formula) -> Iterator[Handful]:
    return (part for part in walk(formula) if isinstance(part, Handful))


def roll(request: Request, dice: Dice, name: str) -> Outcome[Any]:
    outcome: Outcome[Any] = Outcome(title_of(name, request.throws, request.label))
    verdicts = []
    for throw in request.throws:
        fallen: list[Die] = []
        value, working = _work(throw.formula, dice, fallen)
        if abs(value) > MOST_TOTAL:
            raise Refusal(f"A roll can come to {MOST_TOTAL:,} at most.")
        total = math.floor(value)
        verdict = throw.verdict(total)
        arithmetic = verdict if working == minus(total) else f"{working} = {verdict}"
        if total != value:
            arithmetic += ", rounded down"
        numbers = {"total": total}
        outcome.parts.append(
            Roll(name, str(throw), tuple(fallen), arithmetic, numbers=numbers, typed=dice.typed)
        )
        verdicts.append(verdict)
    outcome.verdict = ", ".join(verdicts)
    return outcome


def _work(formula: Formula, dice: Dice, fallen: list[Die]) -> tuple[Fraction, str]:
    """The formula's value and its arithmetic as text. Rolled dice are appended to `fallen`."""
    match formula:
        case Decimal():
            return Fraction(formula), str(formula)
        case Handful():
            thrown, worth = formula.throw(dice)
            fallen += thrown
            if sum(len(die.faces) for die in fallen) > MOST_FACES:
                raise Refusal(f"That rolled on past {MOST_FACES:,} dice. Try fewer.")
            return Fraction(worth), minus(worth)
        case Several(count, each):
            number = math.floor(_work(count, dice, fallen)[0])
            if number > MOST_FACES:
                raise Refusal(f"That is over {MOST_FACES:,} dice. Try fewer.")
            return _work(
                structs.replace(each, number=number) if number > 0 else Decimal(0), dice, fallen
            )
        case Negative(inner):
            value, working = _work(inner, dice, fallen)
            return -value, f"−{working}"
        case Tagged(inner, tag):
            value, working = _work(inner, dice, fallen)
            return value, f"{working} {tag}"
        case Operation(left, sign, right):
            (a, first), (b, second) = _work(left, dice, fallen), _work(right, dice, fallen)
            try:
                return Fraction(OPERATORS[sign](a, b)), f"{first} {sign} {second}"
            except ZeroDivisionError:
                raise Refusal(f"{formula} divides by zero.") from None
        case Group(members):
            values, workings = zip(*(_work(m, dice, fallen) for m in members), strict=True)
            return Fraction(formula.total(values)), formula.around(", ".join(workings))
    raise TypeError(f"A roll cannot have {formula}.")
