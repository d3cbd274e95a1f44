"""What an edit changed, in words for the log."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import structs

from characters.editor.slots import Slot, slots
from common.record_forms import field_for, spelled
from rules.abilities import veiling
from rules.abilities.model import Ability
from rules.abilities.results import Result
from rules.counters import Counter, is_secret
from rules.report import EVERYONE, RM, Line
from rules.sheets import SHELVES
from rules.things import Thing
from rules.words import listed


def differences(before: Any, after: Any, sheet: Any = None) -> list[Line]:
    """'Level: 2 → 3' and 'Bite, damage: 2 → 1d4'. A secret counter's lines are for the RM."""
    return list(_differences(before, after, [], EVERYONE, sheet))


def told_to_holder(
    before: Any, after: Any, sheet: Any, counters: Mapping[str, Counter]
) -> list[Line]:
    """`differences`, of which those that name one of the RM's `counters` are for the RM alone."""
    hides = veiling.secrecy(counters, sheet)
    shown = differences(veiling.veiled(before, hides), veiling.veiled(after, hides), sheet)
    lines = differences(before, after, sheet)
    return [line if line in shown else structs.replace(line, seen_by=RM) for line in lines]


def in_words(record: Any, name: str, sheet: Any = None) -> str:
    """One field's value. A routine's steps are looked up on the `sheet`, or on the record."""
    slot, value = slots(type(record))[name], getattr(record, name)
    match slot.shape:
        case "simple" if field := field_for(slot.spec):
            return spelled(field, value)
        case "routine":
            return ", then ".join(_step(each, sheet or record) for each in value) or "none"
        case "rows" if isinstance(record, Ability):
            return record.terms or "none"
        case "rows" | "refs":
            return listed(map(_row, value)) or "none"
        case "part" if value is not None:
            set_ = (n for n, s in slots(type(value)).items() if getattr(value, n) != s.default)
            said = (f"{slots(type(value))[n].label.lower()} {in_words(value, n)}" for n in set_)
            return ", ".join(said) or "as usual"
    return "none" if value is None else str(value)


def _differences(
    before: Any, after: Any, within: list[str], seen_by: str, sheet: Any
) -> Iterator[Line]:
    for name, slot in slots(type(before)).items():
        old, new = getattr(before, name), getattr(after, name)
        if old == new:
            continue
        told = RM if any(map(is_secret, (before, after, old, new))) else seen_by
        if slot.shape == "part" and None not in (old, new):
            heading = [] if name == "resistances" else [_label(slot, before)]
            yield from _differences(old, new, within + heading, told, sheet)
        elif slot.shape == "rows" and (pairs := _paired(old, new)):
            yield from _of_rows(slot, pairs, within, told)
        else:
            was, now = (in_words(each, name, sheet) for each in (before, after))
            if was != now:
                yield Line(
                    f"{_heading([*within, _label(slot, before)])}: {was} → {now}", seen_by=told
                )


def _paired(old: Any, new: Any) -> list[tuple[Any, Any]]:
    """Each row with what it became, if that can be told."""
    if all(isinstance(each, Thing) for each in (*old, *new)):
        were, are = ({each.key: each for each in rows} for rows in (old, new))
        pairs = [(were.get(key), are.get(key)) for key in were | are]
        return pairs if were != are else []
    is_in_place = [type(each) for each in old] == [type(each) for each in new]
    if is_in_place and isinstance(old[0], Result) and set(old) != set(new):
        return list(zip(old, new, strict=True))
    return []


def _of_rows(
    slot: Slot, pairs: list[tuple[Any, Any]], within: list[str], seen_by: str
) -> Iterator[Line]:
    for place, (old, new) in enumerate(pairs, 1):
        if old is None or new is None:
            row = old or new
            terms = f" ({row.terms})" if getattr(row, "terms", "") else ""
            yield Line(f"{'Removed' if old else 'Added'}: {row.name}{terms}", seen_by=seen_by)
        elif isinstance(old, Thing):
            yield from _differences(old, new, [*within, new.name], seen_by, None)
        else:
            heading = [f"Result {place}"] if len(pairs) > 1 else []
            yield from _differences(old, new, within + heading, seen_by, None)


def _label(slot: Slot, record: Any) -> str:
    return "Uses" if slot.name == "counter" and slot.shape == "part" else slot.label


def _heading(labels: list[str]) -> str:
    first, *rest = labels
    return ", ".join([first, *(each[:1].lower() + each[1:] for each in rest)])


def _row(row: Any) -> str:
    """A thing's name, or a skill with its level."""
    return row.name if isinstance(row, Thing) else " ".join(map(str, structs.astuple(row)))


def _step(action: str, holder: Any) -> str:
    prefix, _, key = action.partition(":")
    held = getattr(holder, SHELVES.get(prefix, ""), ())
    things = held if isinstance(held, dict) else {each.key: each for each in held}
    return (
        things[key].name
        if key in things
        else "unarmed"
        if action == prefix != ""
        else "its strongest"
    )
