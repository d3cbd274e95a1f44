"""Version 2's files, as version 3 writes them."""

from collections.abc import Callable, Iterable
from typing import Any

Row = dict[str, Any]
Tables = Callable[[str], Iterable[Row]]  # Reads a table of version 2, afresh at each call.

NEW_TABLES = ("versions",)
NEW_FIELDS: dict[str, Row] = {"tokens": {"sneaking": False}}


def manifest(manifest: Row) -> Row:
    return manifest | {"reader": 2}


def character(character: Row, clock: int) -> Row:
    return character


def table(old: Tables, game: str, name: str) -> Iterable[Row]:
    if name in NEW_TABLES:
        return ()
    return (row | NEW_FIELDS.get(name, {}) for row in old(name))
