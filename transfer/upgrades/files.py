"""The importers' way in: a file of any released version, as the current version would write it.

A current file is passed through unread. An older one is not validated until it is upgraded.
"""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from msgspec import DecodeError, json

from transfer.upgrades import to_version_2, to_version_3

Row = dict[str, Any]
Lines = Callable[[str], Iterable[bytes]]  # Gives the lines of the table with that name.

STEPS = (to_version_2, to_version_3)
VERSION = len(STEPS) + 1
# What an upgrade raises on data that its version could not have written.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError)


class Misshapen(Exception):
    """Its message says which part of the file could not be upgraded."""


def manifest(content: bytes, version: int) -> bytes:
    for step in STEPS[version - 1 :]:
        with _upgrading("manifest.json", version):
            content = json.encode(step.manifest(_decode(content)))
    return content


def character(content: bytes, version: int, clock: int) -> bytes:
    """`clock` is the time in the campaign that the character is joining."""
    for step in STEPS[version - 1 :]:
        with _upgrading("the character", version):
            content = json.encode(step.character(_decode(content), clock))
    return content


def tables(lines: Lines, version: int, game: str) -> Lines:
    """Rows are upgraded as they are read, so a long log is never held in memory."""
    if version == VERSION:
        return lines

    def stored(table: str) -> Iterator[Row]:
        return map(_decode, lines(table))

    rows: Callable[[str], Iterable[Row]] = stored
    for step in STEPS[version - 1 :]:
        rows = partial(step.table, rows, game)

    def upgraded(table: str) -> Iterator[bytes]:
        with _upgrading(f"{table}.jsonl", version):
            yield from map(json.encode, rows(table))

    return upgraded


def _decode(content: bytes) -> Row:
    return json.decode(content.removeprefix(codecs.BOM_UTF8), type=Row)


@contextmanager
def _upgrading(part: str, version: int) -> Iterator[None]:
    try:
        yield
    except (DecodeError, *MISSHAPEN) as error:
        raise Misshapen(f"{part} is not as version {version} wrote it") from error
