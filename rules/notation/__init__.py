"""Sums of dice, such as `4d6kh3+2 # Strength`, for programs.

The table reads a wider notation, in the `_notation_*` modules, which an `Expression` cannot hold.
"""

import re
from decimal import Decimal
from typing import Any, NamedTuple

from msgspec import structs

from rules.dice import Dice
from rules.fields import Record
from rules.notation import formula as _formulas
from rules.notation import handful as _handfuls
from rules.notation import modifiers, parser
from rules.notation.scanner import pattern as _pattern
from rules.outcome import Outcome
from rules.refusal import Refusal

MAX_LENGTH = parser.MAX_LENGTH
MAX_DICE = parser.MAX_DICE
MAX_SIDES = modifiers.MAX_SIDES
MAX_NUMBER = parser.MAX_NUMBER
MAX_FACES_LENGTH = 1000

# Letters are a suffix only where they do not begin a label, as in "d20 khan's guard".
_ENDS = r"(?=(?:k[hl]?|d[hl]|x|cs)*(?![a-z'\x80-\U0010ffff]))"
_COMMAND = _pattern(r"/r(?:oll)?(?![a-z])|/r(?:oll)?(?=d[\d%])")
_OPENING = _pattern(r"(?:\d+ ?[-+] ?|-)?\d* ?d ?[\d%]")
_SIGN = _pattern(r" ?([-+])")
_DICE = _pattern(r" ?(\d*) ?d ?(\d+|%)")
_NUMBER = _pattern(r" ?(\d+)")
_EXPLODE = _pattern(rf" ?(!!|!|x{_ENDS}(?! ?[\d<>=]))")
_SELECT = _pattern(rf" ?(k[hl]?|d[hl]){_ENDS}(?: ?(\d+))?")
_TARGET = _pattern(r" ?(?:cs ?)?([<>]) ?= ?(\d+)")
_LABEL = _pattern(r" ?[#:,] ?(.*)| (?![-+\d])(.*)|()$")

# What is left over when notation stops making sense, and what its writer probably needs to know.
_HINTS = {
    r"x ?[<>=]": "Dice explode only on their highest face. To count successes too: 5d6xcs>=4.",
    r"(cs ?)?[<>](?! ?=)": "A bare > or < means different things at different tables. "
    "Write >= or <=, as in 5d6>=4.",
    r"(cs ?)?[<>] ?= ?\d": "A target goes straight after its dice, as in 5d6>=4.",
    r"cs\b|[<>=]": "To count successes, give a target: 5d6>=4.",
    r"[*/×]|x ?\d": "Dice can be added and subtracted, but not multiplied or divided.",
    r"\( ?[-+]? ?d?\d|\)": "Leave out the brackets, and write a sum such as 2d6+1d4+3.",
    r"(k[hl]|d[hl])\d*$": "To keep or drop, write it straight after the dice, as in 4d6kh3+2.",
    r"\d* ?d ?[\d%]": "Join dice with + or −, as in 2d6+1d8. To drop the lowest, write 4d6dl1.",
    r"\d": "Join a number with + or −, as in 2d6+3, or put # before a label.",
}


class Pool(Record, frozen=True, kw_only=True):
    """Whatever order they were typed in, dice explode, then are kept, then are counted."""

    number: int
    sides: int
    explode: str = ""  # "!" into new dice, or "!!" onto the same die.
    select: tuple[str, int] | None = None  # Such as ("kh", 3).
    target: tuple[str, int] | None = None  # Such as (">=", 4).

    def __str__(self) -> str:
        suffixes = "".join(f"{how}{n}" for how, n in filter(None, (self.select, self.target)))
        return f"{self.number}d{self.sides}{self.explode}{suffixes}"


class Term(NamedTuple):
    sign: int
    value: Pool | int


class Expression(Record, frozen=True):
    terms: tuple[Term, ...]
    label: str = ""

    @property
    def pools(self) -> list[Pool]:
        return [term.value for term in self.terms if isinstance(term.value, Pool)]

    def __str__(self) -> str:
        return "".join(f"{'+' if s > 0 else '−'}{v}" for s, v in self.terms).removeprefix("+")


class _Reader:
    def __init__(self, text: str) -> None:
        self.rest = text

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.rest):
            self.rest = self.rest[found.end() :]
        return found


def _tidy(text: str) -> str:
    """Single spaces, and the plain signs for what a phone's keyboard makes of them."""
    return " ".join(text.split()).translate({0x2212: "-", 0x2013: "-", 0x2265: ">=", 0x2264: "<="})


def looks_like_dice(text: str) -> bool:
    """Whether this is meant as a roll, even a mistyped one, rather than as chat."""
    text = _tidy(text[:MAX_LENGTH])
    return bool(_COMMAND.match(text) or _OPENING.match(text))


def parse(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"A roll can be {MAX_LENGTH} characters long at most.")
    reader = _Reader(_tidy(text))
    reader.take(_COMMAND)
    terms: list[Term] = []
    while (sign := reader.take(_SIGN)) or not terms:
        value = _value(reader)
        if value is None:
            raise Refusal(
                f"Put dice or a number after the {sign[1]}, or # before a label."
                if sign
                else "Start with the dice to roll, such as 2d6+3, d20 or d%."
            )
        terms.append(Term(-1 if sign and sign[1] == "-" else 1, value))
    expression = Expression(tuple(terms))
    _insist_sensible(expression.pools)
    return structs.replace(expression, label=_label(reader.rest))


def _value(reader: _Reader) -> Pool | int | None:
    if dice := reader.take(_DICE):
        sides = 100 if dice[2] == "%" else int(dice[2])
        return _suffixed(reader, Pool(number=int(dice[1] or 1), sides=sides))
    if number := reader.take(_NUMBER):
        if int(number[1]) > MAX_NUMBER:
            raise Refusal(f"A number can be {MAX_NUMBER:,} at most.")
        return int(number[1])
    return None


def _suffixed(reader: _Reader, pool: Pool) -> Pool:
    while True:
        value: str | tuple[str, int]
        if found := reader.take(_EXPLODE):
            field, value = "explode", "!!" if found[1] == "!!" else "!"
        elif found := reader.take(_SELECT):
            field, value = "select", (found[1].lower().ljust(2, "h"), int(found[2] or 1))
        elif found := reader.take(_TARGET):
            field, value = "target", (f"{found[1]}=", int(found[2]))
        else:
            return pool
        if field == "explode" and pool.explode:
            raise Refusal("Write ! or x to explode into new dice, or !! to add to the same die.")
        if getattr(pool, field):
            raise Refusal(f"{pool} cannot take {found[0].strip()} as well.")
        pool = structs.replace(pool, **{field: value})


def _insist_sensible(pools: list[Pool]) -> None:
    if not pools:
        raise Refusal("Say which dice to roll, with their sides: 2d6+3, d20 or d%.")
    if sum(pool.number for pool in pools) > MAX_DICE:
        raise Refusal(f"Roll {MAX_DICE} dice at most.")
    if len({pool.target is None for pool in pools}) > 1:
        raise Refusal("A roll either adds dice up or counts successes. Give all a target, or none.")
    for pool in pools:
        if not pool.number:
            raise Refusal("Roll at least one die.")
        if not 2 <= pool.sides <= MAX_SIDES:
            raise Refusal(f"A die has 2 to {MAX_SIDES:,} sides.")
        if pool.select:
            how, number = pool.select
            if not 1 <= (number if how[0] == "k" else pool.number - number) <= pool.number:
                raise Refusal(f"{pool} must keep at least one die, and no more than it rolls.")


def _label(rest: str) -> str:
    for mistake, hint in _HINTS.items():
        if re.match(mistake, rest.lstrip(), re.IGNORECASE):
            raise Refusal(hint)
    if parser.changes_the_roll(rest.partition("#")[0].strip()):
        raise Refusal(f"“{rest.strip()}” would not be rolled. Put # before a label.")
    if found := _LABEL.match(rest):
        return found[found.lastindex or 0]
    raise Refusal(
        f"“{rest.split()[0]}” is not dice notation. Dice can take kh, kl, dh, dl, !, !!, >= "
        "and <=, and a label goes after a space."
    )


def roll(expression: Expression, dice: Dice, name: str) -> Outcome[Any]:
    return _formulas.roll(_request(expression), dice, name)


def _request(expression: Expression) -> _formulas.Request:
    (sign, first), *rest = expression.terms
    formula = _formula(first) if sign > 0 else _formulas.Negative(_formula(first))
    for sign, value in rest:
        formula = _formulas.Operation(formula, "+" if sign > 0 else "−", _formula(value))
    return _formulas.Request((_formulas.Throw(formula),), expression.label)


def _formula(value: Pool | int) -> _formulas.Formula:
    if isinstance(value, int):
        return Decimal(value)
    highest = _handfuls.Again(_handfuls.Faces("=", value.sides), joins=value.explode == "!!")
    return _handfuls.Handful(
        spelling=str(value),
        number=value.number,
        sides=value.sides,
        explode=highest if value.explode else None,
        select=_handfuls.Select(*value.select) if value.select else None,
        target=_handfuls.Faces(*value.target) if value.target else None,
    )


def parse_faces(text: str) -> list[int]:
    """Physical dice in the order that they fell, such as "6+3, 4 1"."""
    if len(text) > MAX_FACES_LENGTH:
        raise Refusal(f"Typed dice can be {MAX_FACES_LENGTH:,} characters long at most.")
    faces = re.findall(r"[^\s,+;]+", text)
    for face in faces:
        if not face.isdecimal():
            raise Refusal(f"“{face[:20]}” is not a face. Type numbers only, such as 6+3, 4, 1.")
    return [int(face) for face in faces]
