"""A catalogue list's columns, and finding them by their headings."""

import re
from collections.abc import Sequence
from typing import Any

from campaigns.game import CREATURE, CatalogueList
from characters.catalogue import SECRET_AT_FIRST
from characters.spreadsheets import abilities, creatures  # noqa: F401  They register layouts.
from characters.spreadsheets.cells import Truth, Values, alike
from characters.spreadsheets.layouts import layout_of
from characters.spreadsheets.more import MORE, More
from characters.spreadsheets.prices import PRICE
from rules.names import fold

SECRET = "secret"
# Headings that stand for a column when none has that column's own.
STAND_INS = {"item": "name", "item name": "name", "cost": PRICE}


class Columns:
    def __init__(self, kind: CatalogueList) -> None:
        self.layout = layout_of(kind.record)
        self.each = dict(self.layout.columns)
        if kind.slug != CREATURE:
            is_secret = kind.slug in SECRET_AT_FIRST
            self.each[SECRET] = Truth(name=SECRET, label="Secret", default=is_secret)
        if self.layout.has_more:
            self.each[MORE] = More(name=MORE, label="More", default={})
        self.headings = {name: c.heading or c.label for name, c in self.each.items()}
        labels = {name: column.label for name, column in self.each.items()}
        self._names = {_plain(name): name for name in self.each}
        self._names |= {_plain(t): n for n, t in (*labels.items(), *self.headings.items())}

    def named(self, headings: Sequence[str]) -> list[str]:
        """The column that each heading stands for, or "" for none."""
        plain = [_plain(heading) for heading in headings]
        unclaimed = self.each.keys() - map(self._names.get, plain)
        known = {word: name for word, name in STAND_INS.items() if name in unclaimed} | self._names
        return [known.get(heading, "") for heading in plain]

    @property
    def defaults(self) -> Values:
        return {SECRET: True, MORE: {}} | {name: c.default for name, c in self.each.items()}

    def values_of(self, record: Any, *, secret: bool) -> Values:
        return self.layout.split(record) | {SECRET: secret}

    def cells(self, values: Values) -> list[object]:
        return [column.cell(values[name]) for name, column in self.each.items()]


def _plain(heading: str) -> str:
    return alike(re.sub(r"[\W_]+", " ", fold(heading)))
