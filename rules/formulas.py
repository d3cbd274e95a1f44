"""Amounts such as `2 * level` or `1d6 + Magic`: reading them, rolling them, and their odds.

An amount is worked out in three steps. `filled` puts in the user's numbers, `rolled` rolls its
dice, and `value` puts in `dealt`, which may differ for each target.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from functools import lru_cache, partial
from typing import Annotated, Any, Literal, Protocol, get_args

from msgspec import Meta, structs

from rules.dice import Dice
from rules.fields import Record
from rules.notation import formula as nodes
from rules.notation.chances import Chances, Effort, TooManyOutcomes, mapped, of_handful
from rules.notation.handful import Handful
from rules.notation.parser import MAX_DICE, MAX_LENGTH, parse_sum
from rules.notation.scanner import Text
from rules.refusal import Refusal
from rules.report import Die
from rules.things import Ref, Refs, points_at

MAX_AMOUNT = 9999
MAX_STEPS = 200_000  # To work out one formula's odds. 100d6 takes three quarters of them.

Source = Literal["attributes", "skills", "counters"]
# What a formula may name. Where two things have one name, the first wins.
Names = Mapping[Source, Iterable[Ref]]

UNKNOWN = Ref(name="?")  # What a player reads in place of a secret counter.
LEVEL, DEALT = "@level", "@dealt"
_VARIABLE = re.compile(r"@(level|dealt)\b|@(attributes|skills|counters)(\d+)")
_SHARES = {
    "@dealt": "",
    "@dealt/2": "half ",
    "@dealt/3": "a third of ",
    "@dealt/4": "a quarter of ",
    "2*@dealt": "twice ",
    "@dealt*2": "twice ",
}
# Two whole numbers whose product is one term of a sum.
_PRODUCT = re.compile(r"(^|\+ ?)(\d+|\(\d+\)) ?\* ?(\d+|\(\d+\))(?= ?(?:[-+]|$))")
# A number of 0 or less that is added, and that no tighter operation follows.
_ADDED = re.compile(r"( ?)\+( ?)\((?:0|-(\d+))\)(?= ?(?:[-+,)]|$))")
_WORD = re.compile(r"[^\W\d]+")


class Numbers(Protocol):
    """A sheet, as a formula reads it. What it lacks is 0."""

    def number(self, source: Source, key: str) -> int: ...


class Mistake(Refusal):
    """`typed[start:end]` is where a formula goes wrong."""

    code = "invalid"

    def __init__(self, message: str, typed: str, start: int = 0, end: int | None = None) -> None:
        super().__init__(message)
        self.typed, self.start, self.end = typed, start, len(typed) if end is None else end


class Formula(Record, frozen=True, kw_only=True, omit_defaults=True):
    """In `text`, "@skills0" stands for the first of `skills`, so that a rename changes no text."""

    text: Annotated[str, Meta(max_length=8 * MAX_LENGTH)]
    attributes: Refs = ()
    skills: Annotated[Refs, points_at("skill", loose=True)] = ()
    counters: Annotated[Refs, points_at("counter", loose=True)] = ()
    # What each handful of dice came to, once they have been rolled.
    worths: Annotated[tuple[int, ...], Meta(max_length=MAX_DICE)] = ()

    def __post_init__(self) -> None:
        try:
            _insist_sound(self.text_with(lambda source, ref: "(1)").replace(LEVEL, "(1)"))
        except (Refusal, IndexError) as error:
            raise ValueError(f"That formula cannot be worked out. {error}") from None

    def __str__(self) -> str:
        text = re.sub(r"\((\d+)\)(?: (?=d[\d%]))?", r"\1", self.text)
        return _VARIABLE.sub(lambda found: found[1] or self._named(found).name, text)

    @property
    def references(self) -> Iterator[tuple[Source, Ref]]:
        for source in get_args(Source):
            yield from ((source, ref) for ref in getattr(self, source))

    def _named(self, found: re.Match[str]) -> Ref:
        ref: Ref = getattr(self, found[2])[int(found[3])]
        return ref

    def text_with(self, put: Callable[[Any, Ref], str]) -> str:
        """Its text, with what `put` gives in place of each reference."""
        return _VARIABLE.sub(lambda m: m[0] if m[1] else put(m[2], self._named(m)), self.text)


Amount = Annotated[int, Meta(ge=0, le=MAX_AMOUNT)] | Formula


def read(typed: str, names: Names, *, of_ability: bool = True) -> Amount:
    """An amount as a person types it. Raises a `Mistake`.

    Only an ability's may name `level` and `dealt`.
    """
    if len(typed := Text(typed).typed) > MAX_LENGTH:
        raise Mistake(f"A formula can be {MAX_LENGTH} characters long at most.", typed, MAX_LENGTH)
    if typed.isdecimal():
        if int(typed) > MAX_AMOUNT:
            raise Mistake(f"An amount can be {MAX_AMOUNT:,} at most.", typed)
        return int(typed)
    known: dict[str, tuple[Source, Ref] | None] = {}
    known |= {"level": None, "dealt": None} if of_ability else {}
    for source, refs in names.items():
        for ref in refs:
            if _WORD.search(ref.name) and not re.fullmatch(r"(?i)\d*d\d+|min|max", ref.name):
                known.setdefault(ref.name.lower(), (source, ref))
    present = sorted((name for name in known if name in typed.lower()), key=len, reverse=True)
    named = re.compile(
        rf"(?<!\w)(?:{'|'.join(map(re.escape, present)) or '(?!)'})(?!\w)", re.IGNORECASE
    )
    _point_at_mistakes(typed, named, known)

    used: dict[Any, list[Ref]] = {}

    def variable(found: re.Match[str]) -> str:
        if (meant := known.get(found[0].lower())) is None:
            return f"@{found[0].lower()}"
        refs = used.setdefault(meant[0], [])
        refs += [] if meant[1] in refs else [meant[1]]
        return f"@{meant[0]}{refs.index(meant[1])}"

    text, fields = named.sub(variable, typed), dict[str, Any]()
    fields |= {source: tuple(refs) for source, refs in used.items()}
    try:
        return Formula(text=text, **fields)
    except ValueError as error:
        raise Mistake(str(error), typed) from None


def _point_at_mistakes(typed: str, named: re.Pattern[str], known: Mapping[str, Any]) -> None:
    """Parses it with each name masked at its own length, so that positions stay true."""
    if (at := named.sub(lambda found: " " * len(found[0]), typed).find("@")) >= 0:
        raise Mistake("Write a name without the @.", typed, at, at + 1)
    masked = named.sub(lambda found: "@".ljust(len(found[0]), "_"), typed)
    text = Text(masked, has_names=True)
    try:
        parse_sum(text)
    except Refusal as refusal:
        start = len(typed) - len(text.rest.lstrip())
        word = _WORD.match(masked, start)
        if not word or re.match(r"(?i)(d|k[hl]?|d[hl]|r[ro]?)\d|x\b", masked[start:]):
            raise Mistake(str(refusal), typed, min(start, max(0, len(typed) - 1))) from None
        near = [known[name] or name for name in get_close_matches(word[0].lower(), known, n=1)]
        advice = [f"Did you mean {each if isinstance(each, str) else each[1]}?" for each in near]
        own = "level, dealt, or " * (known.get("level", "") is None)
        meanings = f"{own}a skill, attribute or counter" if known else "a number or dice"
        message = f"“{word[0]}” is not {meanings}."
        raise Mistake(" ".join([message, *advice]), typed, start, word.end()) from None


def has_dice(amount: Amount) -> bool:
    return isinstance(amount, Formula) and any(nodes.handfuls(_tree(amount.text)))


def is_unknown(amount: Amount | None) -> bool:
    """Whether a counter in it has been hidden from its reader, so that it has no number."""
    return isinstance(amount, Formula) and UNKNOWN in amount.counters


def uses_level(amount: Amount) -> bool:
    return isinstance(amount, Formula) and LEVEL in amount.text


def uses_dealt(amount: Amount | None) -> bool:
    return isinstance(amount, Formula) and DEALT in amount.text


def filled(amount: Amount, sheet: Numbers | None, level: int) -> Amount:
    """With the user's numbers in place of its names. It is a number if nothing else is open."""
    if isinstance(amount, int):
        return amount
    text = amount.text_with(
        lambda source, ref: f"({sheet.number(source, ref.key) if sheet else 0})"
    )
    return _simplest(text.replace(LEVEL, f"({level})"))


def shown(amount: Formula, sheet: Numbers, level: int | None) -> Amount:
    """`filled`, for reading: `1d6 - 1`, not `1d6 + (-1)`. With no `level`, that stays open."""
    text = amount.text_with(lambda source, ref: f"({sheet.number(source, ref.key)})")
    text = text if level is None else text.replace(LEVEL, f"({level})")
    text = _PRODUCT.sub(lambda m: f"{m[1]}({int(m[2].strip('()')) * int(m[3].strip('()'))})", text)
    text = _ADDED.sub(lambda found: found.expand(r"\1-\2\3") if found[3] else "", text)
    return Formula(text=text) if LEVEL in text else _simplest(text)


def in_words(amount: Amount) -> str:
    """'half the damage dealt'. An amount that does not depend on that reads as it is typed."""
    if isinstance(amount, int) or not uses_dealt(amount):
        return str(amount)
    if (share := _SHARES.get(amount.text.replace(" ", ""))) is not None:
        return f"{share}the damage dealt"
    return re.sub(r"\bdealt\b", "the damage dealt", str(amount))


def rolled(amount: Amount, dice: Dice) -> tuple[Amount, list[Die]]:
    """A `filled` amount with its dice rolled, and those dice."""
    if isinstance(amount, int):
        return amount, []
    fallen, worths = list[Die](), []

    def throw(handful: Handful) -> Chances:
        thrown, worth = handful.throw(dice)
        fallen.extend(thrown)
        worths.append(worth)
        return {worth: 1.0}

    [total] = _chances(amount.text, 0, throw)
    return structs.replace(amount, worths=tuple(worths)) if uses_dealt(amount) else total, fallen


def value(amount: Amount, dealt: int = 0) -> int:
    """Of a `rolled` amount."""
    if isinstance(amount, int):
        return amount
    worths = iter(amount.worths)
    total: int = next(iter(_chances(amount.text, dealt, lambda _: {next(worths, 0): 1.0})))
    return total


def chances(amount: Amount, dealt: int = 0) -> Mapping[int, float]:
    """Of each value of a `filled` amount. Raises `TooManyOutcomes`."""
    if isinstance(amount, int):
        return {amount: 1.0}
    if (found := _known_chances(amount.text, dealt if uses_dealt(amount) else 0)) is None:
        raise TooManyOutcomes
    return found


def mean(amount: Amount) -> float:
    """Of a `filled` amount. One whose odds are beyond working out is taken to be huge."""
    try:
        return sum(each * p for each, p in chances(amount).items())
    except TooManyOutcomes:
        return MAX_AMOUNT


def most(amount: Amount) -> int:
    """Of a `filled` amount."""
    try:
        return max(chances(amount))
    except TooManyOutcomes:
        return MAX_AMOUNT


@lru_cache(maxsize=1024)
def _tree(text: str) -> nodes.Formula:
    return parse_sum(Text(text, has_names=True))


@lru_cache(maxsize=1024)
def _simplest(text: str) -> Amount:
    if DEALT in text or any(nodes.handfuls(_tree(text))):
        return Formula(text=text)
    number: int = next(iter(_chances(text, 0, lambda handful: {})))
    return number


@lru_cache(maxsize=1024)
def _insist_sound(text: str) -> None:
    every = list(nodes.walk(_tree(text)))
    if any(isinstance(node, nodes.Variable) and node.key != DEALT for node in every):
        raise Refusal("It names something unknown.")
    counts = [part for n in every if isinstance(n, nodes.Several) for part in nodes.walk(n.count)]
    if any(isinstance(part, Handful | nodes.Variable) for part in counts):
        raise Refusal("A number of dice cannot depend on dice, or on dealt.")
    divisors = (n.right for n in every if isinstance(n, nodes.Operation) and n.sign == "÷")
    if any(isinstance(each, Handful | nodes.Several) for each in divisors):
        raise Refusal("Put in brackets what you mean: (level / 2)d6, or else level / (2d6).")
    if sum(handful.number for handful in nodes.handfuls(_tree(text))) > MAX_DICE:
        raise Refusal(f"Roll {MAX_DICE} dice at most.")


def insist_exact(amount: Amount) -> None:
    """Refuse an amount whose odds cannot be known even at level 1."""
    try:
        chances(filled(amount, None, 1))
    except TooManyOutcomes:
        raise Refusal(f"{amount} can fall in too many ways to work out its odds.") from None


@lru_cache(maxsize=256)
def _known_chances(text: str, dealt: int) -> Mapping[int, float] | None:
    effort = Effort(MAX_STEPS)
    try:
        return dict(_chances(text, dealt, partial(of_handful, effort=effort), effort))
    except TooManyOutcomes:
        return None


def _chances(
    text: str, dealt: int, of: Callable[[Handful], Chances], effort: Effort | None = None
) -> Chances:
    """`of` gives each handful's chances, from left to right. Rolling gives it just one."""
    combined = (effort or Effort(MAX_STEPS)).combined

    def spread(node: nodes.Formula, exact: bool) -> Chances:
        """Division rounds down at once, unless it is `exact` because `ceil` or `round` follows."""
        match node:
            case Decimal():
                return {Fraction(node) if node % 1 else int(node): 1.0}
            case nodes.Variable():
                return {dealt: 1.0}
            case Handful():
                return of(node)
            case nodes.Several(count, each):
                number = min(MAX_DICE, math.floor(next(iter(spread(count, False)))))
                return of(structs.replace(each, number=number)) if number > 0 else {0: 1.0}
            case nodes.Negative(inner) | nodes.Tagged(inner):
                sign = -1 if isinstance(node, nodes.Negative) else 1
                return mapped(spread(inner, exact), lambda number: sign * number)
            case nodes.Operation(left, how, right):
                operate = partial(_operated, "//" if how == "÷" and not exact else how)
                return combined(spread(left, exact), spread(right, exact), operate)
            case nodes.Group(members):
                found: Chances = {(): 1.0}
                for member in members:
                    own = spread(member, exact or node.function in ("ceil", "round"))
                    found = combined(found, own, lambda values, number: (*values, number))
                return mapped(found, node.total)

    return mapped(spread(_tree(text), False), lambda n: max(0, min(MAX_AMOUNT, math.floor(n))))


def _operated(how: str, left: Any, right: Any) -> Any:
    if how in ("÷", "//", "%") and not right:
        return 0
    return nodes.OPERATORS[how](Fraction(left) if how == "÷" else left, right)
