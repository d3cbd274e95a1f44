"""Comparing and merging plain JSON values, field by field."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec import UNSET


class Merged(NamedTuple):
    value: Any  # With their side of any clash.
    clashed: bool = False


def merge(base: Any, mine: Any, theirs: Any) -> Merged:
    """Each side's changes to `base`. Objects are merged by key, and a list is one value."""
    if theirs in (base, mine):
        return Merged(mine)
    if mine == base:
        return Merged(theirs)
    if not all(isinstance(each, dict) for each in (base, mine, theirs)):
        return Merged(theirs, clashed=True)
    sides = base, mine, theirs
    fields = {key: merge(*(side.get(key, UNSET) for side in sides)) for key in mine | theirs}
    kept = {key: each.value for key, each in fields.items() if each.value is not UNSET}
    return Merged(kept, any(each.clashed for each in fields.values()))


def differences(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    """'Physical: 10 → 12', for each value that differs."""
    if old == new:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from differences(old.get(key, UNSET), new.get(key, UNSET), (*path, key))
        return
    label = ", ".join(path).replace("_", " ")
    label = label[:1].upper() + label[1:]
    if any(isinstance(each, dict | list) for each in (old, new)):
        yield f"{label}: {'added' if old is UNSET else 'removed' if new is UNSET else 'changed'}"
    else:
        yield f"{label}: {_spelled(old)} → {_spelled(new)}"


def _spelled(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "none" if value in (UNSET, None, "") else str(value)[:80]
