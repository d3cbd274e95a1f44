"""The before and after of a row, field by field and key by key inside its JSON."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import UNSET, Struct

from campaigns.models import Entry, Undoable

Path = tuple[str, ...]

CREATION: Path = ("void",)


class Change(Struct, frozen=True):
    """UNSET stands for a key that was not there."""

    model: str
    key: str
    path: Path
    before: Any = UNSET
    after: Any = UNSET

    def overlaps(self, later: "Change") -> bool:
        """Whether undoing this change would overwrite the `later` one, or void its row."""
        if (self.model, self.key) != (later.model, later.key):
            return False
        shared = min(len(self.path), len(later.path))
        return self.path == CREATION or self.path[:shared] == later.path[:shared]

    def revert(self, row: Undoable) -> None:
        field, *keys = self.path
        setattr(row, field, _put(self._field_of(row), keys, self.before))

    def repeat(self, row: Undoable) -> None:
        field, *keys = self.path
        setattr(row, field, _put(self._field_of(row), keys, self.after))

    def fits(self, row: Undoable) -> bool:
        """Whether the row is as this change found it, but for defaults that either leaves out."""
        field, *keys = self.path
        if not _has_place(now := self._field_of(row), keys):
            return False
        then = _put(now, keys, self.before)
        try:
            return bool(then == now or row.filled(field, then) == row.filled(field, now))
        except msgspec.ValidationError:
            return False

    def _field_of(self, row: Undoable) -> Any:
        """An undo may have put back a record from before the change's own field was added."""
        field, *keys = self.path
        value = getattr(row, field)
        return value if _has_place(value, keys) else row.filled(field, value)


def changes_to(row: Undoable) -> list[Change]:
    return [
        Change(row._meta.label_lower, row.key, path, before, after)
        for path, before, after in _differences(row.logged, row.state(), ())
    ]


def changes_by(entry: Entry) -> list[Change]:
    return msgspec.convert(entry.changes, list[Change])


def as_json(value: Any) -> Any:
    """A struct as it would come back from the database, so that the two compare equal."""
    return msgspec.json.decode(msgspec.json.encode(value))


def _differences(before: Any, after: Any, path: Path) -> Iterator[tuple[Path, Any, Any]]:
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys()):
            yield from _differences(before.get(key, UNSET), after.get(key, UNSET), (*path, key))
    else:
        yield path, before, after


def _has_place(tree: Any, keys: list[str]) -> bool:
    return not keys or (isinstance(tree, dict) and _has_place(tree.get(keys[0]), keys[1:]))


def _put(tree: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    first, *rest = keys
    copy = tree | {first: _put(tree.get(first), rest, value)}
    return {key: item for key, item in copy.items() if item is not UNSET}
