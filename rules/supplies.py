"""A thing that spends a counter brings that counter to a sheet which lacks it."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from rules.counters import Counter, movement
from rules.report import RM, Line
from rules.sheets import SHELVES, Sheet


def supplied(
    was: Any, sheet: Any, listed: Mapping[str, Counter], holder: str = RM, name: str = ""
) -> tuple[Any, list[Line]]:
    """The sheet with the `listed` counters that its new things spend, and lines that say so.

    A thing is new unless the sheet that it `was` had it, so a counter that is removed stays away.
    """
    lines: list[Line] = []
    if not isinstance(sheet, Sheet):
        return sheet, lines
    for (_, key), thing in _spending(sheet).items():
        if key in sheet.counters or (thing.key, key) in _spending(was) or key not in listed:
            continue
        counter = listed[key]
        sheet = structs.replace(sheet, counters=sheet.counters | {key: counter})
        said = f"{name} gets {counter.name} ({movement(None, counter)}), which {thing.name} spends."
        lines.append(Line(said, seen_by=RM if counter.is_secret else holder))
    return sheet, lines


def _spending(sheet: Any) -> dict[tuple[str, str], Any]:
    """Each thing that spends a counter, by its own key and the counter's."""
    held = (thing for shelf in SHELVES.values() for thing in getattr(sheet, shelf, {}).values())
    return {(each.key, each.cost.counter.key): each for each in held if each.cost.counter}
