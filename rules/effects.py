"""Lasting effects: their definition, their modifiers, and adding (laying) and lifting them.

The rulebooks have none. A sheet that supports them has `effects`, a dict of `Borne` by key.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeVar, get_args

from msgspec import Meta, convert, structs

from rules import resistances, things
from rules.clock import DAY, HOUR, MINUTE, UNITS
from rules.fields import RARE, Moment, Record, Remark, explained, key_for, only_if, rare_unless
from rules.outcome import Actor, Outcome, RuleContext, SheetT
from rules.report import EVERYONE, RM, Topic
from rules.resistances import KINDS, Resistances
from rules.words import count, listed, signed

EFFECT = "effect"  # Their list in the catalogue.
SOMETHING = "something"  # What a hidden effect is called.
MAX_LENGTH = 999
MAX_POINTS = 1000
MAX_BONUS = 100

Lasts = Literal["rounds", "minutes", "hours", "days", "fight", "rest", "removed"]
LASTS: dict[Lasts, str] = {
    "rounds": "Rounds",
    "minutes": "Minutes",
    "hours": "Hours",
    "days": "Days",
    "fight": "Until the fight ends",
    "rest": "Until a rest",
    "removed": "Until removed",
}
OPEN_ENDED = ("fight", "rest", "removed")  # These have no length.
SECONDS = {"minutes": MINUTE, "hours": HOUR, "days": DAY, "hour": HOUR, "day": DAY}
# From the soonest end to the latest.
Until = Literal["rounds", "fight", "time", "rest", "removed"]

Bonus = Annotated[int, Meta(ge=-MAX_BONUS, le=MAX_BONUS)]
Points = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
Rolls = Annotated[
    things.Refs,
    explained("Which rolls", "With none chosen, it is all of them."),
    RARE,
    things.points_at("skill", loose=True),
]
IF_IT_TICKS = only_if(damage=True, healing=True)


class Effect(things.Thing, frozen=True, kw_only=True):
    """A catalogue effect. Each game's subclass says where its damage and healing go."""

    ROUND: ClassVar[int] = 0  # The seconds in a round, if the game's rounds move the clock.
    # The fields that doses add to, with their limits.
    STACKING: ClassVar[Mapping[str, int]] = {
        **dict.fromkeys(("checks", "attack", "defence", "initiative"), MAX_BONUS),
        **dict.fromkeys(("protection", "damage", "healing"), MAX_POINTS),
    }

    description: Remark = ""
    lasts: Annotated[Lasts, explained("Lasts", "", LASTS)] = "rounds"
    length: Annotated[
        int,
        Meta(ge=1, le=MAX_LENGTH),
        explained("How many", "Rounds, minutes, hours or days."),
        only_if(lasts=("rounds", "minutes", "hours", "days")),
    ] = 3
    checks: Annotated[Bonus, explained("To rolls", "Added to checks, but not to attacks.")] = 0
    rolls: Rolls = ()
    attack: Annotated[Bonus, explained("To attacks")] = 0
    defence: Annotated[Bonus, explained("To defence")] = 0
    initiative: Annotated[Bonus, explained("To initiative"), RARE] = 0
    actions: Annotated[int, Meta(ge=-4, le=4), explained("To actions", "In each turn."), RARE] = 0
    protection: Points = 0
    resistances: Annotated[Resistances, RARE] = Resistances()
    damage: Annotated[Points, explained("Damage", "It ignores protection.")] = 0
    kind: Annotated[
        things.Ref | None,
        explained("Kind", "Of its damage. It takes no hold of someone who is immune to that."),
        rare_unless(damage=True),
        KINDS,
    ] = None
    healing: Points = 0
    every: Annotated[
        Literal["round", "hour", "day"],
        explained("Every", "How often it hurts or heals."),
        IF_IT_TICKS,
    ] = "round"
    stops: Annotated[bool, explained("Its bearer cannot act")] = False
    breaks: Annotated[bool, explained("Any damage ends it")] = False
    broken_by: Annotated[
        things.Refs, explained("Ended by", "Only these kinds of damage."), KINDS, RARE
    ] = ()
    pauses: Annotated[
        bool,
        explained("That damage only makes it miss its next tick"),
        only_if(breaks=True, broken_by=True),
    ] = False
    stacks: Annotated[bool, explained("A second dose adds to its numbers"), RARE] = False

    @property
    def where(self) -> str:
        return ""

    @property
    def bonuses(self) -> tuple[int, ...]:
        """Its modifiers. Each is good for its bearer if it is above 0."""
        return self.checks, self.attack, self.defence, self.initiative, self.actions

    @property
    def duration(self) -> str:
        if self.lasts in OPEN_ENDED:
            return LASTS[self.lasts].lower()
        return count(self.length, self.lasts.removesuffix("s"))

    def lasting(self, length: int | None) -> Self:
        """For that many of its units of time. One that has none then lasts for rounds."""
        if not length:
            return self
        lasts = "rounds" if self.lasts in OPEN_ENDED else self.lasts
        return structs.replace(self, lasts=lasts, length=length)

    def added_to(self, other: Self) -> Self:
        """With the numbers of both, each within its field's limits."""
        totals = {
            name: max(-most, min(most, getattr(self, name) + getattr(other, name)))
            for name, most in self.STACKING.items()
        }
        return structs.replace(self, **totals)

    @property
    def terms(self) -> str:
        """'−1 to rolls, 2 damage a round'."""
        return ", ".join(filter(None, [*self._terms(), self._ending]))

    @property
    def summary(self) -> str:
        """'2 damage a round for 3 rounds'."""
        time = self.duration if self.lasts in OPEN_ENDED else f"for {self.duration}"
        said = f"{listed(self._terms()) or 'lasts'} {time}"
        return said[:1].upper() + said[1:] + (self._ending and f", unless {self._ending}")

    @property
    def _ending(self) -> str:
        if not (self.breaks or self.broken_by):
            return ""
        kinds = listed(self.broken_by, "or").lower() or "any damage"
        return f"{'paused' if self.pauses else 'ended'} by {kinds}"

    def _terms(self) -> Iterator[str]:
        if self.stops:
            yield "cannot act"
        modifiers = [
            (f"{listed(self.rolls)} rolls".strip(), self.checks),
            ("attacks", self.attack),
            ("defence", self.defence),
            ("initiative", self.initiative),
            ("actions", self.actions),
        ]
        yield from (f"{signed(number)} to {what}" for what, number in modifiers if number)
        if self.protection:
            yield f"protection {self.protection}"
        if self.resistances:
            yield str(self.resistances)
        each = "an hour" if self.every == "hour" else f"a {self.every}"
        if self.damage:
            kind = f" {self.kind.name.lower()}" if self.kind else ""
            yield f"{self.damage}{kind} damage {each}"
        if self.healing:
            yield f"heals {self.healing} {each}"


class Worn(Record, frozen=True, kw_only=True, omit_defaults=True):
    """What armour or gear adds for as long as it is on a sheet, as an effect would."""

    checks: Annotated[Bonus, explained("To rolls", "Added to checks, but not to attacks.")] = 0
    rolls: Rolls = ()
    attack: Annotated[Bonus, explained("To attacks")] = 0
    defence: Annotated[Bonus, explained("To defence")] = 0
    initiative: Annotated[Bonus, explained("To initiative")] = 0

    def __bool__(self) -> bool:
        return bool(self.checks or self.attack or self.defence or self.initiative)

    def __str__(self) -> str:
        return f"while carried, {Effect(name='Worn', **structs.asdict(self)).terms}" if self else ""


NOTHING_WORN = Worn()
WhileWorn = Annotated[Worn, explained("While carried"), RARE]
EffectT = TypeVar("EffectT", bound=Effect)


class Borne(Record, Generic[EffectT], frozen=True, kw_only=True):
    """An effect that is active on a character, its bearer."""

    effect: EffectT
    source: Annotated[str, Meta(max_length=200)] = ""  # Public text.
    until: Until = "removed"
    # The number of turns left or, if `until` is "time", the game time at which it ends.
    end: Moment = 0
    due: Moment | None = None  # The clock at its next hourly or daily tick.
    hidden: bool = False
    paused: bool = False  # It misses its next tick.

    @property
    def name(self) -> str:
        """The public name."""
        return SOMETHING if self.hidden else self.effect.name

    def left(self, clock: int) -> str:
        """'2 rounds', '5 hours', 'until a rest'. Time is rounded up to its largest unit."""
        if self.until == "rounds":
            return count(self.end, "round") if self.end else "this turn"
        if self.until != "time":
            return LASTS[self.until].lower()
        seconds = max(1, self.end - clock)
        size, unit = next((size, unit) for size, unit in UNITS if seconds >= size)
        return count(-(-seconds // size), unit)


def borne(sheet: Any) -> Mapping[str, Borne[Any]]:
    return getattr(sheet, "effects", {})


def without(sheet: Any, key: str) -> Any:
    return bearing(sheet, {other: each for other, each in borne(sheet).items() if other != key})


def bearing(sheet: Any, effects: Mapping[str, Borne[Any]]) -> Any:
    return sheet if effects == borne(sheet) else structs.replace(sheet, effects=dict(effects))


@dataclass(frozen=True, kw_only=True)
class Body(Generic[SheetT]):
    """How a game's characters are hurt and healed."""

    effect: type[Effect]
    # Heals one place, or hurts it if the amount is negative. Returns the real change and the place.
    shift: Callable[[Outcome[SheetT], Actor[SheetT], int, str], tuple[int, str]]
    amount: Callable[[int, str], str]  # "3 Physical".
    gone: Callable[[SheetT], bool]
    dying: Callable[[SheetT], bool] = lambda sheet: False
    places: Mapping[str, str] = field(default_factory=dict)  # If a healer chooses among them.


class Adjustment(NamedTuple):
    """What effects add to one number."""

    total: int = 0
    words: str = ""  # "Blessed +1, something −2".

    @property
    def aside(self) -> str:
        return f" ({self.words})" if self.words else ""


NO_ADJUSTMENT = Adjustment()


def worn(sheet: Any) -> list[tuple[str, Any]]:
    """What the sheet's armour and gear add, by their names. Two of one thing count once."""
    carried = (*getattr(sheet, "armour", {}).values(), *getattr(sheet, "gear", {}).values())
    found = {
        thing.key: (thing.name, thing.worn)
        for thing in carried
        if getattr(thing, "worn", NOTHING_WORN) != NOTHING_WORN and getattr(thing, "quantity", 1)
    }
    return list(found.values())


def adjustment(sheet: Any, number: str, *rolled: str) -> Adjustment:
    """Sum the field `number` of every effect and worn thing, for a roll of these keys."""
    givers = [(each.name, each.effect) for _, each in sorted(borne(sheet).items())] + worn(sheet)
    if not givers:
        return NO_ADJUSTMENT
    terms = [
        (name, value)
        for name, giver in givers
        if (value := getattr(giver, number, 0)) and _bears_on(giver, rolled)
    ]
    words = ", ".join(f"{name} {signed(value)}" for name, value in terms)
    return Adjustment(sum(value for _, value in terms), words)


def _bears_on(effect: Effect | Worn, rolled: tuple[str, ...]) -> bool:
    named = {ref.key for ref in effect.rolls}
    return not (named and rolled) or not named.isdisjoint(rolled)


def stopped_by(sheet: Any) -> str:
    """The name of an effect that keeps the character from acting, or ""."""
    return next((each.name for each in borne(sheet).values() if each.effect.stops), "")


def insist_free(context: RuleContext[Any], actor: Actor[Any]) -> None:
    if cause := stopped_by(actor.sheet):
        told = "" if actor.hidden or cause == SOMETHING else f" while {cause}"
        context.object("stopped", f"{actor.name} cannot act{told}.")


def undo_dependencies(sheet: Any) -> list[Effect]:
    """What undo compares to tell if later rolls were affected: effects, without durations."""
    return [each.effect for _, each in sorted(borne(sheet).items())]


def dates(sheet: Any) -> list[str]:
    """What undo compares to tell if passing time was affected: which effects are active."""
    return sorted(borne(sheet))


def in_the_open(sheet: Any) -> Any:
    """The sheet without its hidden effects."""
    return bearing(sheet, {key: each for key, each in borne(sheet).items() if not each.hidden})


def marked(conditions: str) -> dict[str, Borne[Effect]]:
    """A combatant's typed conditions, as effects that have only a name and last the fight."""
    names = filter(None, map(str.strip, conditions.split(",")))
    return {
        f"mark:{key_for(name)}": Borne(effect=Effect(name=name, lasts="fight"), until="fight")
        for name in names
    }


def lay(
    outcome: Outcome[SheetT],
    bearer: Actor[SheetT],
    effect: Effect,
    clock: int,
    source: str = "",
    *,
    hidden: bool = False,
    told: bool = False,
) -> None:
    """Add an effect. If the bearer already has it, it is replaced and the later end is kept.

    Pass `told` if the outcome's title already announces the effect.
    """
    key, new = effect.key, _begun(effect, clock, source, hidden=hidden)
    if old := borne(bearer.sheet).get(key):
        outcome.renewed.add((bearer.key, key))
        later = _ending_later(old, new, clock)
        new = structs.replace(
            new,
            effect=effect.added_to(old.effect) if effect.stacks else effect,
            until=later.until,
            end=later.end,
            due=new.due and (old.due or new.due),
            hidden=old.hidden and hidden,
        )
    outcome.update(bearer, bearing(bearer.sheet, {**borne(bearer.sheet), key: new}))
    details = " · ".join(filter(None, [new.effect.terms, new.left(clock)]))
    if new.hidden:
        outcome.note(f"Unknown to them, {bearer.true_name} bears {effect.name}: {details}.", "", RM)
        return
    if not told:
        outcome.tell(bearer, f"{effect.name} takes hold of {bearer.true_name}.", "effect")
    outcome.confide(bearer, f"{bearer.true_name}, {effect.name}: {details}.")


def _ending_later(old: Borne[Any], new: Borne[Effect], clock: int) -> Borne[Any]:
    def seconds_left(each: Borne[Any]) -> int:
        """The next rest is taken to be a day away."""
        left = {"time": each.end - clock, "rounds": each.end * new.effect.ROUND, "rest": DAY}
        return left[each.until]

    if {old.until, new.until} in ({"time", "rounds"}, {"time", "rest"}):
        return max(new, old, key=seconds_left)
    return max(old, new, key=lambda each: (get_args(Until).index(each.until), each.end))


def _begun(effect: Effect, clock: int, source: str, *, hidden: bool) -> Borne[Effect]:
    until: Any = "time" if effect.lasts in SECONDS else effect.lasts
    ends = {"rounds": effect.length, "time": clock + effect.length * SECONDS.get(effect.lasts, 0)}
    timed = effect.every in SECONDS and (effect.damage or effect.healing)
    return Borne(
        effect=effect,
        source=source,
        until=until,
        end=ends.get(until, 0),
        due=clock + SECONDS[effect.every] if timed else None,
        hidden=hidden,
    )


def lift(
    body: Body[SheetT], outcome: Outcome[SheetT], bearer: Actor[SheetT], key: str, when: str = ""
) -> None:
    bearer = outcome.latest(bearer)
    lifted = borne(bearer.sheet)[key]
    outcome.update(bearer, without(bearer.sheet, key))
    news = f"{lifted.effect.name} ends for {bearer.true_name}{when and ' on '}{when}."
    if lifted.hidden or body.gone(bearer.sheet):
        outcome.note(news, "effect", RM)
    else:
        outcome.tell(bearer, news, "effect")


def restore(
    body: Body[SheetT], outcome: Outcome[SheetT], bearer: Actor[SheetT], before: Mapping[str, Any]
) -> None:
    """Put back each effect's earlier state, which is plain data, or None if it was not there."""
    for key, state in before.items():
        bearer = outcome.latest(bearer)
        if state:
            restored = convert(state, Borne[body.effect])  # type: ignore[name-defined]
            outcome.update(bearer, bearing(bearer.sheet, {**borne(bearer.sheet), key: restored}))
        elif key in borne(bearer.sheet):
            lift(body, outcome, bearer, key)


def harm_to(sheet: Any, effect: Effect) -> int:
    """The damage that one tick of the effect does to this bearer."""
    sources = resistances.sources(sheet) if effect.kind else ()
    return resistances.after(effect.damage, resistances.response(sources, effect.kind))


def broken_by(sheet: Any, effect: Effect) -> list[str]:
    """The keys of the other effects that this one's damage ends."""
    ended = (s.effect for s in resistances.sources(sheet) if s.is_broken_by(effect.kind))
    return [ref.key for ref in ended if ref and ref.key != effect.key]


def interrupt(
    body: Body[SheetT], outcome: Outcome[SheetT], bearer: Actor[SheetT], key: str
) -> None:
    """Damage has come that ends this effect, or pauses it."""
    bearer = outcome.latest(bearer)
    if not (each := borne(bearer.sheet)[key]).effect.pauses:
        lift(body, outcome, bearer, key)
    elif not each.paused:
        paused = {**borne(bearer.sheet), key: structs.replace(each, paused=True)}
        outcome.update(bearer, bearing(bearer.sheet, paused))
        news = f"{each.effect.name} is held back for {bearer.true_name}."
        outcome.note(news, "effect", RM if each.hidden or bearer.hidden else EVERYONE)


def end(body: Body[SheetT], outcome: Outcome[SheetT], bearer: Actor[SheetT], *ends: Until) -> None:
    """Lift every effect whose `until` is among `ends`."""
    for key, each in sorted(borne(outcome.latest(bearer).sheet).items()):
        if each.until in ends:
            lift(body, outcome, bearer, key)


def shift(
    body: Body[Any], outcome: Outcome[Any], actor: Actor[Any], amount: int, where: str, cause: str
) -> tuple[int, str]:
    """Call `Body.shift` and report the cause. The dead are skipped, as is harm to the dying."""
    actor = outcome.latest(actor)
    if not amount or body.gone(actor.sheet) or (amount < 0 and body.dying(actor.sheet)):
        return 0, where
    followed: Outcome[Any] = Outcome("")
    moved, where = body.shift(followed, actor, amount, where)
    tell_of(body, outcome, actor, moved, where, cause)
    outcome.absorb(followed)
    return moved, where


def tell_of(
    body: Body[Any], outcome: Outcome[Any], actor: Actor[Any], moved: int, where: str, cause: str
) -> None:
    if moved:
        topic: Topic = "healing" if moved > 0 else "harm"
        verb, amount = "regains" if moved > 0 else "loses", body.amount(abs(moved), where)
        why = "" if cause == SOMETHING else f" ({cause})"
        outcome.tell(actor, f"{actor.true_name} {verb} {amount}{why}.", topic)
