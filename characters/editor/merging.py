"""Merging an editor's values with those that someone else has saved meanwhile."""

from typing import Any


class Clash(Exception):
    """Both have changed the same value."""


def merged(seen: Any, typed: Any, stored: Any) -> Any:
    """Records merge field by field, and so do the rows of a list that both have left in place."""
    if typed in (seen, stored):
        return stored
    if stored == seen:
        return typed
    versions = (seen, typed, stored)
    if (
        all(isinstance(each, dict) for each in versions)
        and seen.keys() == typed.keys() == stored.keys()
    ):
        return {name: merged(seen[name], typed[name], stored[name]) for name in typed}
    if (keys := _row_keys(typed)) and _row_keys(seen) == keys == _row_keys(stored):
        return [merged(*rows) for rows in zip(*versions, strict=True)]
    raise Clash


def _row_keys(rows: Any) -> list[Any]:
    """Nothing, unless each row can be told from the others by its key or its type."""
    if not (isinstance(rows, list) and all(isinstance(row, dict) for row in rows)):
        return []
    keys = [str(row.get("key") or row.get("type")) for row in rows]
    return keys if len(set(keys)) == len(keys) else []
