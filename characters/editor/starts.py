"""What a new thing can start from: a sort of ability, such as a blow, or a copy of another."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from campaigns.game import CREATURE, HAZARD
from characters.editor import values
from characters.editor.abilities import step_for
from characters.editor.scope import Scope
from characters.editor.slots import slots
from characters.editor.values import Values
from characters.secrecy import thing_seen
from rules.abilities.model import Ability
from rules.creatures import Creature
from rules.sheets import is_active

# What a start replaces. The rest, such as a name or a cost, stays as it was typed.
WORKINGS = ("roll", "results", "targets", "attack_type")


class Start(NamedTuple):
    label: str
    rolls: tuple[str, ...]  # It takes the first of these that the thing can have.
    values: Values


class Source(NamedTuple):
    """Something to copy."""

    group: str
    name: str
    record: Any


def starts(scope: Scope, record_type: type) -> dict[str, Start]:
    """Amounts are sized by the blow of the game's plainest creature."""
    creatures, hazards = scope.game.kind(CREATURE), scope.game.kind(HAZARD)
    if not (issubclass(record_type, Ability) and creatures and hazards):
        return {}
    usual = slots(creatures.record)["abilities"].default[0].damage[0].amount
    blow, dice = {"type": "damage", "amount": usual}, f"1d{2 * usual}"
    burst = {"type": "damage", "amount": dice}
    curse = Start("Curse", ("casting", "save"), {"results": [{"type": "inflict"}]})
    if record_type is hazards.record:
        fall = Start("Fall", ("none",), {"results": [burst]})
        return {
            "trap": Start("Trap", ("save",), {"results": [burst]}),
            "fall": fall,
            "curse": curse,
        }
    circle = {"shape": "circle", "size": 10, "number": 3}
    is_cast = "attack" not in _rolls(record_type)
    found = {
        "blow": Start("Blow", ("attack", "casting"), {"results": [blow]}),
        "blast": Start(
            "Blast", ("casting",) if is_cast else ("save",), {"results": [burst], "targets": circle}
        ),
        "heal": Start(
            "Heal", ("casting", "none"), {"results": [{"type": "healing", "amount": dice}]}
        ),
        "ward": Start(
            "Ward", ("casting", "none"), {"results": [{"type": "ward", "amount": usual // 2}]}
        ),
        "curse": curse,
    }
    if "quantity" in slots(record_type):
        charged = {"results": [burst], "counter": {"name": "Charges"}, "cost": {"consumed": False}}
        found["charged"] = Start("Charged item", ("none",), charged)
    return found


def started(record_type: Any, start: Start, typed: Values) -> Values:
    """Its `WORKINGS`, and any other values that it sets. `typed` has the thing's other fields."""
    roll = next(each for each in start.rolls if each in _rolls(record_type))
    results = [result(roll, **each) for each in start.values["results"]]
    found = values.overlaid(values.defaults(record_type), start.values)
    found |= {"roll": roll, "results": results}
    found |= record_type.suiting(typed | {"roll": roll}, is_new=True)
    return {name: found[name] for name in (*WORKINGS, *start.values) if name in found}


def result(roll: str, **fields: Any) -> Values:
    """In a save, what an ability does happens to those who fail."""
    return {"when": "failure" if roll == "save" else "success"} | fields


def first_values(scope: Scope, record_type: Any) -> Values:
    """Those of a new thing, until it is given another start."""
    found = values.defaults(record_type)
    offered = starts(scope, record_type)
    if offered and found["roll"] != "none" and not found["results"]:
        found |= started(record_type, next(iter(offered.values())), found)
    for source in sources(scope, record_type).values() if offered else ():
        if type(source.record) is record_type:
            # What it cannot be without, such as a spell's skill, is most likely as in the others.
            needed = (n for n, s in slots(record_type).items() if s.spec.required and s.pointer)
            return found | {name: values.plain(getattr(source.record, name)) for name in needed}
    return found


def sources(scope: Scope, record_type: type) -> dict[str, Source]:
    """Its own list comes first. An ability can be a copy of any other, even a creature's."""
    return dict(_sources(scope, record_type))


def copied(source: Source, record_type: Any) -> Values:
    """The source's values, as far as a thing of this type can hold them."""
    theirs, known = values.plain(source.record), slots(record_type)
    found = {name: value for name, value in theirs.items() if name in known}
    if type(source.record) is not record_type:
        found = {name: value for name, value in found.items() if value is not None}
        if found["roll"] not in _rolls(record_type):
            order = ("casting", "attack", "none")
            found["roll"] = next(each for each in order if each in _rolls(record_type))
    if isinstance(source.record, Creature):
        rows = enumerate(source.record.abilities)
        steps = {f"ability:{each.key}": step_for(f"abilities-{place}") for place, each in rows}
        found["routine"] = [steps.get(step, step) for step in found["routine"]]
    return values.defaults(record_type) | found


def _sources(scope: Scope, record_type: type) -> Iterator[tuple[str, Source]]:
    is_ability = issubclass(record_type, Ability)
    kinds = (k for k in scope.game.kinds if is_ability or k.record is record_type)
    for kind in sorted(kinds, key=lambda each: each.record is not record_type):
        for key, thing in scope.shelves[kind.slug].items():
            if thing_seen(scope.viewer, thing) != thing:  # It uses a counter that is a secret.
                continue
            is_usable = is_ability and isinstance(thing, Ability) and is_active(thing)
            if kind.record is record_type or is_usable:
                yield f"{kind.slug}:{key}", Source(kind.plural, thing.name, thing)
            elif is_ability and kind.slug == CREATURE:
                for place, each in enumerate(thing.abilities):
                    name = f"{each.name} ({thing.name})"
                    yield f"{kind.slug}:{place}:{key}", Source(kind.plural, name, each)


def _rolls(record_type: type) -> tuple[str, ...]:
    return tuple(getattr(slots(record_type)["roll"].spec.type, "extra", {})["options"])
