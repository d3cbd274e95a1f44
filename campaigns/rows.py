"""The rows of a screen, each of which is drawn and sent by itself when what it shows changes."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from msgspec import json

from common import jinja

# It stands for a row inside another. If it reaches the browser, the page has that row already.
SLOT = re.compile(r'<template data-row="([^"]+)"></template>')

Versions = Mapping[str, str]  # By the id of each row.


class Row:
    """One element with this `id`, drawn by a template or a macro that sees nothing but `facts`.

    Equal facts give equal HTML, so a row is drawn once for all who see it alike. Among the facts
    may be other rows. Those count only by their ids, and a template places each with `{{ row }}`.
    """

    __slots__ = ("facts", "id", "rows", "template", "version")

    def __init__(self, id: str, template: str, *facts: Any) -> None:
        self.id, self.template, self.facts = id, template, facts
        self.rows: dict[str, Row] = {}
        shown = json.encode([id, template, facts], enc_hook=self._nest, order="deterministic")
        self.version = _digest(shown)

    def __hash__(self) -> int:
        return hash(self.version)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Row) and self.version == other.version

    def __html__(self) -> str:
        return f'<template data-row="{self.id}"></template>'

    def versions(self) -> dict[str, str]:
        """Its own, and those of all the rows inside it."""
        found = {self.id: self.version}
        for row in self.rows.values():
            found |= row.versions()
        return found

    def changed(self, had: Versions) -> Iterator["Row"]:
        """The outermost rows that differ from those which a screen `had`."""
        if had.get(self.id) != self.version:
            yield self
        else:
            for row in self.rows.values():
                yield from row.changed(had)

    def html(self, had: Versions) -> str:
        def filled(slot: re.Match[str]) -> str:
            row = self.rows[slot[1]]
            return row.html(had) if any(row.changed(had)) else slot[0]

        return SLOT.sub(filled, frame(self)) if self.rows else frame(self)

    def _nest(self, row: "Row") -> str:
        self.rows[row.id] = row
        return row.id


@lru_cache(maxsize=512)
def frame(row: Row) -> str:
    """Its HTML, with a slot for each row inside it."""
    draw = jinja.macro if "#" in row.template else jinja.draw
    return draw(row.template, *row.facts)


def version_of(panel: Versions) -> str:
    """Of all that a panel shows. A page that connects says which of these it has."""
    return _digest("".join(panel.values()).encode())


def _digest(data: bytes) -> str:
    return blake2b(data, digest_size=12).hexdigest()
