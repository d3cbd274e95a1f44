"""Counters: luck, charges, reputation, or any other whole number that moves within bounds."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, structs

from rules.clock import DAY, HOUR, WEEK
from rules.dice import Dice
from rules.fields import RARE, FieldError, Name, Remark, explained, only_if
from rules.outcome import Actor, Outcome
from rules.report import EVERYONE, RM, Die, Line, Roll
from rules.things import Thing
from rules.words import minus, signed

COUNTER = "counter"  # Their list in the catalogue.
MAX_COUNT = 9999
# The fields of a sheet whose things may each have a counter.
HOLDERS = ("weapons", "abilities", "powers", "spells", "gear", "armour")

Number = Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)]
Refill = Literal["never", "round", "fight", "rest", "midnight", "night"]
REFILLS: dict[Refill, str] = {
    "never": "Never",
    "round": "As each round begins",
    "fight": "When a fight ends",
    "rest": "At a rest",
    "midnight": "At midnight",
    "night": "When a game night starts",
}
SEEN_BY = {"everyone": "Everyone", "holder": "Its holder", "rm": "Only me"}
DRAWN = {"number": "A number", "pips": "Pips", "clock": "A clock's face"}
SECONDS = {"hour": HOUR, "day": DAY, "week": WEEK}


class Counter(Thing, frozen=True, kw_only=True):
    value: Annotated[Number, explained("Now at")] = 3
    least: Annotated[Number, explained("Lowest")] = 0
    most: Annotated[Number, explained("Highest")] = 3
    seen_by: Annotated[Literal["everyone", "holder", "rm"], explained("Seen by", "", SEEN_BY)] = (
        "holder"
    )
    drawn: Annotated[Literal["number", "pips", "clock"], explained("Drawn as", "", DRAWN)] = "pips"
    refills: Annotated[Refill, explained("Refills", "", REFILLS)] = "never"
    needs: Annotated[
        int,
        Meta(ge=1, le=6),
        explained("On a d6 of", "Or more. With 1, no die is rolled."),
        only_if(refills=("round",)),
    ] = 1
    empties: Annotated[
        bool,
        explained("It goes to its lowest then, as stress would"),
        only_if(refills=tuple(REFILLS)[1:]),
    ] = False
    drift: Annotated[Number, explained("Moves with the clock by", "Below 0 to run down."), RARE] = 0
    every: Annotated[
        Literal["hour", "day", "week"], explained("Every"), RARE, only_if(drift=True)
    ] = "day"
    reminds: Annotated[bool, explained("Remind me when it reaches either end"), RARE] = False
    description: Remark = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.least <= self.value <= self.most:
            field = "value" if self.least <= self.most else "most"
            raise FieldError("A counter must be between its lowest and its highest.", field)

    @property
    def left(self) -> int:
        """How much can be spent."""
        return self.value - self.least

    @property
    def is_secret(self) -> bool:
        return self.seen_by == "rm"

    @property
    def is_timed(self) -> bool:
        return bool(self.drift) or self.refills == "midnight"

    @property
    def reminder(self) -> str:
        """Which end it is at, if the RM wants to know."""
        ends = {self.least: "empty", self.most: "full"}
        return ends.get(self.value, "") if self.reminds else ""

    @property
    def terms(self) -> str:
        """How it moves by itself: 'Refills at a rest · +1 every day'."""
        verb = "Empties" if self.empties else "Refills"
        said = [f"{verb} {REFILLS[self.refills].lower()}"] if self.refills != "never" else []
        return " · ".join(said + [f"{signed(self.drift)} every {self.every}"] * bool(self.drift))

    @property
    def summary(self) -> str:
        """'3 of 5 · Refills at a rest'."""
        bounds = f", between {minus(self.least)} and" if self.least else " of"
        count = f"{minus(self.value)}{bounds} {minus(self.most)}"
        return " · ".join(filter(None, [count, self.terms]))

    def at(self, value: int) -> Self:
        """It stops at a bound."""
        value = max(self.least, min(self.most, value))
        return self if value == self.value else structs.replace(self, value=value)

    def refilled(self, when: Refill) -> Self:
        return self.at(self.least if self.empties else self.most) if self.refills == when else self

    def elapsed(self, start: int, end: int) -> Self:
        """After the clock has run between these moments. It moves as each hour or day turns."""
        counter = self
        if self.refills == "midnight" and end // DAY > start // DAY:
            counter, start = self.refilled("midnight"), end // DAY * DAY
        unit = SECONDS[self.every]
        return counter.at(counter.value + self.drift * (end // unit - start // unit))


class Charges(Counter, frozen=True, kw_only=True):
    """A thing's own counter, which goes wherever the thing does."""

    name: Name = "Uses"


def is_secret(record: object) -> bool:
    """Whether it is a counter that only the RM sees."""
    return isinstance(record, Counter) and record.is_secret


def held(sheet: Any) -> Iterator[tuple[str, str, Counter]]:
    """Each counter on a sheet or on its things, after the field and key that it is under."""
    for key, counter in getattr(sheet, "counters", {}).items():
        yield "counters", key, counter
    for shelf in HOLDERS:
        for key, thing in getattr(sheet, shelf, {}).items():
            if counter := getattr(thing, "counter", None):
                yield shelf, key, counter


def without_secret(sheet: Any) -> Any:
    """The sheet without the counters that only the RM sees."""
    for shelf, key, counter in list(held(sheet)):
        if counter.is_secret:
            things = dict(getattr(sheet, shelf))
            if shelf == "counters":
                del things[key]
            else:
                things[key] = structs.replace(things[key], counter=None)
            sheet = structs.replace(sheet, **{shelf: things})
    return sheet


def name_on(sheet: Any, shelf: str, key: str, counter: Counter) -> str:
    """'Luck', or for a thing's, 'Wand, charges'."""
    if shelf == "counters":
        return counter.name
    return f"{getattr(sheet, shelf)[key].name}, {counter.name.lower()}"


def movement(was: Counter | None, now: Counter) -> str:
    """'3 → 2 of 5'."""
    start = f"{minus(was.value)} → " if was else ""
    return f"{start}{minus(now.value)} of {minus(now.most)}"


def put(
    outcome: Outcome[Any],
    actor: Actor[Any],
    shelf: str,
    key: str,
    counter: Counter,
    *,
    reminds: bool = True,
) -> None:
    """Store a counter where `held` finds it, and tell those who see it how it has moved."""
    actor = outcome.latest(actor)
    things, name = getattr(actor.sheet, shelf), name_on(actor.sheet, shelf, key, counter)
    if shelf == "counters":
        was, kept = things.get(key), counter
    else:
        was, kept = things[key].counter, structs.replace(things[key], counter=counter)
    if was == counter:
        return
    outcome.change(actor, **{shelf: things | {key: kept}})
    news = f"{actor.true_name}: {name} {movement(was, counter)}."
    open_to_all = RM if actor.hidden else EVERYONE
    seen_by = {"everyone": open_to_all, "holder": actor.key, "rm": RM}[counter.seen_by]
    outcome.parts.append(Line(news, seen_by=seen_by, about=actor.key, side=actor.side))
    if reminds and counter.reminder:
        reminder = f"{actor.true_name}: {name} is {counter.reminder}."
        outcome.parts.append(Line(reminder, "reminder", RM, about=actor.key))


def refill(outcome: Outcome[Any], actor: Actor[Any], when: Refill) -> None:
    """A refill is expected, so it reminds nobody."""
    for shelf, key, counter in held(outcome.latest(actor).sheet):
        put(outcome, actor, shelf, key, counter.refilled(when), reminds=False)


def recharge(outcome: Outcome[Any], actor: Actor[Any], dice: Dice) -> None:
    """As a round begins. Only a counter that has something to gain rolls for it."""
    for shelf, key, counter in held(outcome.latest(actor).sheet):
        if (full := counter.refilled("round")) == counter:
            continue
        if counter.needs > 1:
            face, name = dice.roll(6), getattr(actor.sheet, shelf)[key].name
            die = Die(6, (face,), "hit" if face >= counter.needs else "miss")
            seen_by = RM if counter.is_secret else actor.key
            outcome.show(
                actor, Roll("", name, (die,), f"Returns on {counter.needs}+", seen_by=seen_by)
            )
            if face < counter.needs:
                continue
        put(outcome, actor, shelf, key, full)


def elapse(outcome: Outcome[Any], actor: Actor[Any], start: int, end: int) -> None:
    for shelf, key, counter in held(outcome.latest(actor).sheet):
        put(outcome, actor, shelf, key, counter.elapsed(start, end), reminds=bool(counter.drift))


def timed(sheet: Any) -> list[Counter]:
    """The counters that the clock moves."""
    return [each for _, _, each in held(sheet) if each.is_timed]


def refilling(sheet: Any) -> list[Counter]:
    return [each for _, _, each in held(sheet) if each.refills != "never"]
