"""What using an ability costs: the thing itself, ammunition, its charges or a counter's points."""

from typing import Any

from msgspec import structs

from rules import belongings, counters, formulas, things
from rules.abilities import veiling
from rules.abilities.model import Ability
from rules.outcome import Actor, Outcome, RuleContext
from rules.sheets import shelf_of


def shots(sheet: Any, ability: Ability) -> int | None:
    """How many shots the sheet has ammunition for, or None if the ability needs none."""
    if not ability.cost.ammunition:
        return None
    return sum(lot.quantity for lot in _ammunition(sheet, ability))


def lacking(sheet: Any, ability: Ability, level: int) -> tuple[str, str] | None:
    """What is too low for one use: an objection's code, and its name unless that is secret."""
    cost, own = ability.cost, ability.counter
    if shots(sheet, ability) == 0:
        return "no-ammunition", str(cost.ammunition)
    if own and own.left < cost.charges:
        return "no-uses", "" if own.is_secret else f"uses of {ability.name}"
    if cost.counter:
        counter = sheet.counters.get(cost.counter.key)
        if (counter.left if counter else 0) < _points(sheet, ability, level):
            return "cannot-pay", str(cost.counter)
    return None


def insist_affordable(
    context: RuleContext[Any], actor: Actor[Any], ability: Ability, level: int
) -> None:
    if short := lacking(actor.sheet, ability, level):
        code, what = short
        # A waived objection is logged in public, so it must not name what the unseen carry.
        if actor.hidden:
            what = "ammunition" if code == "no-ammunition" else "uses of that"
        if code == "cannot-pay" and ability.cost.counter:
            is_secret = veiling.secrecy(context.counters, actor.sheet)
            what = "" if is_secret(ability.cost.counter.key) else what
        context.object(code, f"{actor.name} {shortage(code, what)}.")


def shortage(code: str, what: str) -> str:
    """What is `lacking`, as it is said of its user."""
    has = "too little" if code == "cannot-pay" else "no"
    return f"has {has} {what} left" if what else "cannot use that just now"


def pay(
    outcome: Outcome[Any],
    actor: Actor[Any],
    action: str,
    ability: Ability,
    level: int,
    times: int = 1,
) -> None:
    """`actor` is as they were before it was used. Ammunition is paid `times` over."""
    cost = ability.cost
    if cost.ammunition:
        _shoot(outcome, outcome.latest(actor), ability, times)
    if cost.counter and (held := outcome.latest(actor).sheet.counters.get(cost.counter.key)):
        spent = held.at(held.value - _points(actor.sheet, ability, level))
        counters.put(outcome, actor, "counters", cost.counter.key, spent)
    own = ability.counter if cost.charges else None
    if not (own or cost.consumed):
        return
    shelf, key = shelf_of(action)
    if key not in getattr(outcome.latest(actor).sheet, shelf):  # It was its own last ammunition.
        return
    if own:
        _set_apart(outcome, outcome.latest(actor), shelf, key)
        counters.put(outcome, actor, shelf, key, own := own.at(own.value - cost.charges))
    if cost.consumed and not (own and own.left >= cost.charges):
        _consume(outcome, outcome.latest(actor), shelf, key)


def _points(sheet: Any, ability: Ability, level: int) -> int:
    return formulas.value(formulas.filled(ability.cost.points, sheet, level))


def _ammunition(sheet: Any, ability: Ability) -> list[belongings.Lot]:
    gear = (lot for lot in belongings.lots(sheet).values() if lot.kind == "gear")
    return [lot for lot in gear if lot.thing.key == things.key_of(ability.cost.ammunition)]


def _shoot(outcome: Outcome[Any], actor: Actor[Any], ability: Ability, number: int) -> None:
    sheet = actor.sheet
    for lot in _ammunition(sheet, ability):
        if spent := min(number, lot.quantity):
            sheet, _ = belongings.take(sheet, lot.place, spent, actor.name)
            number -= spent
    outcome.update(actor, sheet)
    outcome.confide(actor, f"{ability.cost.ammunition} left: {shots(sheet, ability)}.")


def _set_apart(outcome: Outcome[Any], actor: Actor[Any], shelf: str, key: str) -> None:
    """Leave one thing under this key, so that the rest of its stack keeps its charges."""
    held = getattr(actor.sheet, shelf)
    if (others := getattr(held[key], "quantity", 1) - 1) > 0:
        rest = {things.free_key(held[key].key, held): structs.replace(held[key], quantity=others)}
        outcome.change(
            actor, **{shelf: held | rest | {key: structs.replace(held[key], quantity=1)}}
        )


def _consume(outcome: Outcome[Any], actor: Actor[Any], shelf: str, key: str) -> None:
    held = dict(getattr(actor.sheet, shelf))
    thing = held[key]
    if left := max(0, getattr(thing, "quantity", 1) - 1):
        held[key] = structs.replace(thing, quantity=left)
    else:
        del held[key]
    outcome.confide(outcome.change(actor, **{shelf: held}), f"{thing.name} left: {left or 'none'}.")
