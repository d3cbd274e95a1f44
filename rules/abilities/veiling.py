"""Things as a player reads them, with no trace of a counter that only the RM sees."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from msgspec import structs

from rules import counters, things
from rules.abilities.model import Ability
from rules.abilities.results import Count
from rules.counters import Counter
from rules.formulas import UNKNOWN, Formula

IsSecret = Callable[[str], bool]  # Of a counter's key.


def secrecy(catalogue: Mapping[str, Counter], *sheets: Any) -> IsSecret:
    """A sheet's own counter decides. For one that no sheet has, the catalogue's does."""

    def is_secret(key: str) -> bool:
        own = [each.counters[key] for each in sheets if key in getattr(each, "counters", ())]
        return any(each and each.is_secret for each in own or [catalogue.get(key)])

    return is_secret


def veiled(thing: Any, is_secret: IsSecret) -> Any:
    """It is only to be shown. What is used, given or edited is the thing itself."""
    if (own := getattr(thing, "counter", None)) and own.is_secret:
        thing = structs.replace(thing, counter=None)
    if not (isinstance(thing, Ability) and any(map(is_secret, _counters_used(thing)))):
        return thing
    results = (r for r in thing.results if not (isinstance(r, Count) and is_secret(r.counter.key)))
    cost = thing.cost
    if cost.counter and is_secret(cost.counter.key):
        cost = structs.replace(cost, counter=None, points=1)
    thing = structs.replace(thing, results=tuple(results), cost=cost)
    return things.throughout(thing, lambda record: unnamed(record, is_secret))


def veiled_holder(holder: Any, is_secret: IsSecret) -> Any:
    """A sheet or the stash."""
    holder = counters.without_secret(holder)
    for shelf in counters.HOLDERS:
        held = getattr(holder, shelf, {})
        if (seen := {key: veiled(thing, is_secret) for key, thing in held.items()}) != held:
            holder = structs.replace(holder, **{shelf: seen})
    return holder


def in_the_open(sheet: Any) -> Any:
    """What is chosen or worked out from this sheet tells nothing of its secret counters."""
    return veiled_holder(sheet, secrecy({}, sheet))


def unnamed(amount: Any, is_secret: IsSecret) -> Any:
    """A formula has "?" in place of each secret counter."""
    if not isinstance(amount, Formula):
        return amount
    shown = (UNKNOWN if is_secret(ref.key) else ref for ref in amount.counters)
    return structs.replace(amount, counters=tuple(shown))


def _counters_used(ability: Ability) -> Iterator[str]:
    if ability.cost.counter:
        yield ability.cost.counter.key
    yield from (each.counter.key for each in ability.results if isinstance(each, Count))
    for amount in ability.amounts:
        if isinstance(amount, Formula):
            yield from (ref.key for ref in amount.counters)
