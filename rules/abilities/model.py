"""An ability: a roll, targets, a cost and results. Each game adds what its own rolls need."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from rules import formulas
from rules.abilities.results import AnyResult, Damage, Healing, Inflict, Result, occasions_for
from rules.counters import COUNTER, Charges, Counter
from rules.effects import Effect
from rules.fields import RARE, FieldError, Record, Remark, explained, only_if
from rules.formulas import Amount
from rules.things import Ref, Thing, points_at
from rules.words import count

MAX_RESULTS = 20
MAX_TARGETS = 200

ROLLS = {
    "attack": "An attack",
    "casting": "A casting",
    "save": "Each target makes a check",
    "none": "No roll",
}
WHO = {"": "Whoever suits its results", "self": "Its user", "friends": "Friends", "foes": "Foes"}
OTHERS = ("", "friends", "foes")
SHAPES = {"": "No area", "circle": "A circle", "cone": "A cone", "line": "A line"}
SUBJECTS = {"target": "the target", "user": "its user"}
PER = {
    "round": "a round",
    "fight": "a fight",
    "rest": "between rests",
    "midnight": "a day",
    "night": "a game night",
}

FOR_ATTACKS = only_if(roll=("attack",))

Free = Annotated[
    bool,
    explained(
        "It takes no action", "So it can be used out of turn, and by you when its user has fallen."
    ),
    only_if(roll=("save", "none")),
    RARE,
]
Results = Annotated[tuple[AnyResult, ...], Meta(max_length=MAX_RESULTS)]


def rolls(*allowed: str) -> Meta:
    """The label and options of a `roll` that may be any of these."""
    return explained("Roll", "", {each: ROLLS[each] for each in allowed})


class Targets(Record, frozen=True, kw_only=True, omit_defaults=True):
    """An area and a range only advise. An area's `number` is how many it usually catches."""

    who: Annotated[Literal["", "self", "friends", "foes"], explained("On", "", WHO)] = ""
    number: Annotated[Amount, explained("How many"), only_if(who=OTHERS)] = 1
    shape: Annotated[
        Literal["", "circle", "cone", "line"], explained("Area", "", SHAPES), only_if(who=OTHERS)
    ] = ""
    size: Annotated[
        Amount, explained("Size", "In feet. A circle's is its radius."), only_if(shape=True)
    ] = 0
    range: Annotated[
        int, Meta(ge=0, le=9999), explained("Range", "In feet."), only_if(who=OTHERS)
    ] = 0

    def __str__(self) -> str:
        """'up to 3 foes within 30 feet', 'a 15-foot cone'. Nothing for one target at hand."""
        said = "on its user" if self.who == "self" else ""
        if self.shape and isinstance(self.size, int):
            said = f"a {self.size}-foot {self.shape}" if self.size else f"a {self.shape}"
        elif self.shape:
            said = f"a {self.shape} of {self.size} feet"
        elif self.number != 1:
            said = f"up to {self.number} {self.who or 'targets'}"
        return f"{said} within {self.range} feet".strip() if self.range else said


class Cost(Record, frozen=True, kw_only=True, omit_defaults=True):
    """It is paid hit or miss. A thing with `charges` to pay is `consumed` only by the last."""

    consumed: Annotated[bool, explained("Using it uses it up")] = False
    ammunition: Annotated[
        Ref | None, explained("Ammunition", "Gear of which each shot takes one."), points_at("gear")
    ] = None
    charges: Annotated[
        int, Meta(ge=0, le=99), explained("Charges spent", "From its own counter, if it has one.")
    ] = 1
    counter: Annotated[
        Ref | None, explained("Spends", "One of its user's counters."), points_at(COUNTER)
    ] = None
    points: Annotated[Amount, explained("Points spent")] = 1


class Ability(Thing, frozen=True, kw_only=True):
    """Each game's subclasses have a `roll`, and a `save` for when that is the roll."""

    # Where damage and healing can go, with their names, and where damage usually does.
    PLACES: ClassVar[Mapping[Any, str]] = {}
    USUAL_PLACE: ClassVar[str] = ""

    description: Remark = ""
    roll: str = "none"
    targets: Targets = Targets()
    cost: Cost = Cost()
    counter: Charges | None = None
    results: Results = ()
    save: Any = None

    def __post_init__(self) -> None:
        super().__post_init__()
        hurts = False
        for place, result in enumerate(self.results):
            if isinstance(result, Damage | Healing) and result.where not in ("", *self.PLACES):
                reason = f"Damage and healing cannot go to “{result.where}” in this game."
                raise FieldError(reason, "results", place, "where")
            if result.follows_damage and not hurts:
                reason = "A result that depends on the damage must come after the damage."
                field = "when" if result.when == "through" else "amount"
                raise FieldError(reason, "results", place, field)
            hurts |= isinstance(result, Damage) and result.to == "target"
        for field in ("number", "size"):
            if formulas.uses_dealt(getattr(self.targets, field)):
                raise FieldError("Only a result can depend on the damage dealt.", "targets", field)
        if formulas.has_dice(self.cost.points) or formulas.uses_dealt(self.cost.points):
            reason = "A cost must be known beforehand, so it has no dice and no dealt."
            raise FieldError(reason, "cost", "points")

    @classmethod
    def suiting(cls, values: Mapping[str, Any], *, is_new: bool) -> dict[str, Any]:
        """The fields that an editor sets by itself, to agree with these others."""
        return {}

    @property
    def amounts(self) -> Iterator[Amount]:
        yield from (self.targets.number, self.targets.size, self.cost.points)
        yield from (each.formula for each in self.results if each.formula is not None)

    @property
    def damage(self) -> list[Damage]:
        """The damage that it can do to its targets."""
        return [each for each in self.results if isinstance(each, Damage) and each.to == "target"]

    def does(self, *kinds: type[Result]) -> bool:
        return any(isinstance(each, kinds) for each in self.results)

    @property
    def is_free(self) -> bool:
        """A reaction, or a burst at death: someone uses it by hand, at any time."""
        return getattr(self, "free", False) and self.roll in ("save", "none")

    @property
    def touches_targets(self) -> bool:
        return self.roll == "save" or any(each.to == "target" for each in self.results)

    def reach(self, sheet: formulas.Numbers | None, level: int) -> int:
        """The most targets that it takes or, for an area, the usual number."""
        most = formulas.most(formulas.filled(self.targets.number, sheet, level))
        return 1 if self.targets.who == "self" else max(1, min(MAX_TARGETS, most))

    def ward_terms(self, sheet: Any, level: int) -> dict[str, Any]:
        """The game's own fields for the effect that a `Ward` gives."""
        return {}

    def aside(self, result: Result, *, leads: bool) -> str:
        """What the game adds to a result's words. See `lead` for the one that `leads`."""
        return ""

    @property
    def terms(self) -> str:
        """Its results: '3 damage; if damage gets through, gives Poisoned'."""
        return self.terms_with({})

    def summary(self, known: Mapping[str, Effect]) -> str:
        return " · ".join(filter(None, [self.terms_with(known), self.limits]))

    def terms_with(self, known: Mapping[str, Effect]) -> str:
        """With the effects, by key, it can say in what unit of time they are given."""
        first, phrases = lead(self.results, is_attack=self.roll == "attack"), list[str]()
        only_successes = True  # So far. Until another condition is named, success goes unsaid.
        for when, group in groupby(enumerate(self.results), lambda pair: pair[1].when):
            results = dict(group)
            # Once one result is its user's, each says whose it is.
            named = any(each.to == "user" for each in results.values())
            *rest, last = (
                self._said(each, known, SUBJECTS[each.to] * named, leads=place == first)
                for place, each in results.items()
            )
            said = ", ".join([*rest, f"and {last}" if named and rest else last])
            is_plain = self.roll == "none" or (self.roll != "save" and only_successes)
            only_successes &= when == "success"
            condition = "" if when == "success" and is_plain else occasions_for(self.roll)[when]
            phrases.append(f"{condition.lower()}, {said}" if condition else said)
        return _capitalised("; ".join(phrases))

    @property
    def limits(self) -> str:
        """Its save, targets and cost, if it has any: 'A 15-foot cone · 1 a fight'."""
        return self.limits_for(None)

    def limits_for(self, counters: Mapping[str, Counter] | None) -> str:
        """With its user's `counters`, it says what is left. Veil it first for a player."""
        cost, counter = self.cost, self.counter
        said = [str(self.save) if self.roll == "save" else "", str(self.targets)]
        if counter and cost.charges and (counters is not None or not counter.is_secret):
            said.append(_uses(counter, cost.charges, as_it_stands=counters is not None))
        if cost.counter and counters is not None:
            left = held.left if (held := counters.get(cost.counter.key)) else 0
            said.append(f"costs {cost.points} of your {left} {cost.counter}")
        elif cost.counter:
            said.append(f"costs {cost.points} {cost.counter}")
        if self.is_free:
            said.append("takes no action")
        if cost.ammunition:
            said.append(f"shoots {cost.ammunition}")
        return _capitalised(" · ".join(filter(None, said)))

    def _said(
        self, result: Result, known: Mapping[str, Effect], subject: str, *, leads: bool
    ) -> str:
        if isinstance(result, Inflict):
            effect = known.get(result.effect.key)
            return result.said_of(subject, effect=effect) if subject else result.said(effect=effect)
        where = getattr(result, "where", "")
        place = self.PLACES[where] if where not in ("", self.USUAL_PLACE) else ""
        said = result.said_of(subject, place) if subject else result.said(place)
        otherwise = " (half otherwise)" if isinstance(result, Damage) and result.half else ""
        return said + self.aside(result, leads=leads) + otherwise


def lead(results: Sequence[Result], *, is_attack: bool) -> int | None:
    """Which result a game's roll adds to: an attack's first damage, or else the first healing."""
    for place, each in enumerate(results):
        hits = isinstance(each, Damage) and each.to == "target"
        if each.when == "success" and (hits if is_attack else isinstance(each, Healing)):
            return place
    return None


def _uses(counter: Charges, each: int, *, as_it_stands: bool) -> str:
    """'5 uses a day', or '5 uses (3 left), regains 1 of its charges every day'."""
    said = count((counter.most - counter.least) // each, "use")
    if per := PER.get(counter.refills):
        said += f" {per}"
    if as_it_stands:
        said += f" ({counter.left // each or 'none'} left)"
    if counter.drift:
        moves = f"{'regains' if counter.drift > 0 else 'loses'} {abs(counter.drift)}"
        said += f", {moves} of its {counter.name.lower()} every {counter.every}"
    return said


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
