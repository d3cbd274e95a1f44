"""What a power, a potion or a weapon's hit does to its target: healing, harm and effects.

The outcome's basis stores each target's `Impact` and what was `Applied`, so that a ruling can
reverse or apply it later.
"""

from collections.abc import Callable
from typing import Annotated, Any

from msgspec import convert, structs

from rules import things
from rules.basis import Applied, Basis, Impact
from rules.effects import SOMETHING, Body, Borne, bearing, borne, lay, lift, shift
from rules.fields import explained
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.words import listed

EFFECT = "effect"  # The catalogue kind of effects.

Lays = Annotated[
    things.Ref | None, explained("Lays", "An effect, on the target."), things.points_at(EFFECT)
]
Lifts = Annotated[
    things.Refs, explained("Lifts", "Effects, from the target."), things.points_at(EFFECT)
]


def of(thing: Any, user: Actor[Any], amount: int = 0, where: str = "") -> Impact:
    return Impact(
        cause=SOMETHING if user.hidden else thing.name,
        amount=amount,
        where=where,
        lays=((thing.lays.name, thing.lays.key),) if thing.lays else (),
        lifts=tuple(ref.key for ref in getattr(thing, "lifts", ())),
    )


def terms(thing: Any, *first: str) -> str:
    """'Heals 5, lays Blessed, lifts Poisoned'."""
    lays, lifts = getattr(thing, "lays", ""), listed(getattr(thing, "lifts", ()))
    said = ", ".join(filter(None, [*first, lays and f"lays {lays}", lifts and f"lifts {lifts}"]))
    return said[:1].upper() + said[1:]


def laid_by(sheet: Any) -> set[str]:
    """The keys of the effects that anything on the sheet lays."""
    keys = set()

    def collect(record: Any) -> Any:
        if getattr(record, "lays", ""):
            keys.add(record.lays.key)
        return record

    things.throughout(sheet, collect)
    return keys


def attempt(
    body: Body[Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    target: Actor[Any],
    impact: Impact,
    *,
    succeeds: bool = True,
) -> None:
    if not impact:
        return
    basis = outcome.basis or Basis()  # With no roll to rule on, nothing is kept.
    basis.impacts[target.key] = impact
    if succeeds:
        basis.applied[target.key] = apply(body, context, outcome, outcome.latest(target), impact)


def overrule(
    body: Body[Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    basis: Basis,
    actors: Actors[Any],
    succeeds: Callable[[str], bool],
    halved: bool | None = None,
    only: str = "",
) -> None:
    """Apply the impact to each target for whom `succeeds(key)`, and reverse it for the rest."""
    for key, target in actors.items():
        if not (was := basis.impacts.get(key)) or only not in ("", key):
            continue
        applied = basis.applied.get(key)
        impact = was if halved is None else structs.replace(was, halved=halved)
        # Nothing is laid on the dead, so it is laid again if the ruling has killed or spared them.
        is_gone = body.gone(outcome.latest(target).sheet)
        stale = applied and impact.lays and bool(applied.before) == is_gone
        if applied and succeeds(key) and impact == was and not stale:
            continue
        if applied:
            take_back(body, outcome, target, applied)
        if succeeds(key):
            apply(body, context, outcome, outcome.latest(target), impact)


def apply(
    body: Body[Any],
    context: RuleContext[Any],
    outcome: Outcome[Any],
    target: Actor[Any],
    impact: Impact,
) -> Applied:
    had, told = body.borne(target.sheet), len(outcome.parts)
    amount = _half(impact.amount) if impact.halved else impact.amount
    moved, where = shift(body, outcome, target, amount, impact.where, impact.cause)
    touched = []
    if not body.gone(outcome.latest(target).sheet):
        for key in dict.fromkeys(impact.lifts):
            if key in had:
                lift(body, outcome, target, key)
                touched.append(key)
        for name, key in impact.lays:
            # An imported character may lay an effect that the catalogue lacks. It is only a name.
            effect = context.effects.get(key) or body.effect(key=key, name=name, lasts="removed")
            if impact.halved:
                effect = structs.replace(effect, length=_half(effect.length))
            lay(outcome, outcome.latest(target), effect, context.clock, impact.cause)
            touched.append(key)
    if len(outcome.parts) == told and (impact.amount or impact.lifts):
        outcome.tell(target, f"It does nothing for {target.true_name}.")
    return Applied(moved, where, {key: had.get(key) for key in touched})


def take_back(body: Body[Any], outcome: Outcome[Any], target: Actor[Any], applied: Applied) -> None:
    if applied.moved:
        body.shift(outcome, outcome.latest(target), -applied.moved, applied.where)
    for key, before in applied.before.items():
        target = outcome.latest(target)
        effects = borne(target.sheet)
        if before:
            restored = convert(before, Borne[body.effect])  # type: ignore[name-defined]
            outcome.update(target, bearing(target.sheet, {**effects, key: restored}))
        elif key in effects:
            lift(body, outcome, target, key)


def _half(number: int) -> int:
    """Rounded down, and at least 1."""
    return number and max(1, abs(number) // 2) * (1 if number > 0 else -1)
