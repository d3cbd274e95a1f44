"""Importing a spreadsheet into a catalogue list: a read-only plan, and the command."""

import re
from collections.abc import Container
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec
from django.forms import ValidationError
from django.utils.text import Truncator
from openpyxl.utils import get_column_letter

from campaigns.commands import Command, Key
from campaigns.game import CatalogueList
from campaigns.refusals import Invalid
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue
from characters.catalogue_edits import note, saving
from characters.models import Item
from characters.references import Directory
from characters.spreadsheets.columns import SECRET, Columns
from characters.spreadsheets.reading import Grid, Row
from common.record_forms import spelled
from rules.fields import NAME_LENGTH
from rules.names import fold
from rules.refusal import Refusal

MOST_LOGGED = 50
IMPORTED = ["name", "data", "secret", "starter"]
SUM = r"(?:(?:grand|sub|running) ?)?(?:totals?|sums?)|(?:gesamt|zwischen)?summe|gesamt|somme"
# "Total", "Subtotal (melee)" and "Melee total", but no "Totem" or "Summoning horn".
SUMMARY = re.compile(rf"(?:{SUM})\b.*|.*\b(?:{SUM})|average|avg|mean|count|totaa?le?|suma")


class Problem(NamedTuple):
    row: int
    column: str
    cell: str
    message: str


class Query(NamedTuple):
    """A row that looks like a sum of other rows, or a heading over them."""

    row: int
    name: str


class Change(NamedTuple):
    row: int
    item: Item
    is_new: bool
    lines: list[str]


class RowsPlan:
    """What an import would change. A row with an existing name updates that item.

    A row that is queried is left out, unless its number is among those `kept`.
    """

    def __init__(
        self, viewer: Viewer, kind: CatalogueList, grid: Grid, kept: Container[int] = ()
    ) -> None:
        self.campaign, self.kind, self.columns = viewer.campaign, kind, Columns(kind)
        self.sheet = grid.sheet
        self.problems: list[Problem] = []
        self.changes: list[Change] = []
        self.queries: list[Query] = []
        self.unchanged = 0
        self._names = self.columns.named(grid.headings)
        self.ignored = [h for h, n in zip(grid.headings, self._names, strict=True) if h and not n]
        self._headings = grid.headings
        self._items = {fold(i.name): i for i in self.campaign.items.filter(kind=kind.slug)}
        self._directory = Directory(catalogue.shelves(viewer))
        self._seen: dict[str, int] = {}
        for name in filter(None, self._names):
            if self._names.count(name) > 1:
                raise Refusal(f"Two columns are headed “{self.columns.labels[name]}”. Remove one.")
        for row in grid.rows:
            if row.number not in kept and (query := self._query(row)):
                self.queries.append(query)
            elif (read := self._values(row)) is not None:
                self._plan_row(row.number, *read)

    @property
    def summary(self) -> str:
        new = sum(change.is_new for change in self.changes)
        return f"{new} new, {len(self.changes) - new} changed"

    def _query(self, row: Row) -> Query | None:
        name = dict(zip(self._names, row.cells, strict=False)).get("name", "")
        words = " ".join(re.findall(r"\w+", fold(name[:NAME_LENGTH])))
        stands_alone = len(self._headings) > 1 and sum(map(bool, row.cells)) == 1
        is_heading = stands_alone and (name.isupper() or name.endswith(":"))
        is_doubtful = (is_heading or SUMMARY.fullmatch(words)) and fold(name) not in self._items
        return Query(row.number, name) if is_doubtful else None

    def _values(self, row: Row) -> tuple[dict[str, Any], set[str]] | None:
        """A row's values, and which of them are defaults because their cells are empty."""
        values: dict[str, Any] = {}
        empty: dict[str, Any] = {}
        before, unreadable = len(self.problems), dict(row.unreadable)
        places = zip_longest(self._headings, self._names, row.cells, fillvalue="")
        for place, (heading, name, cell) in enumerate(places):
            try:
                if cell and not heading:
                    raise ValidationError(
                        "This column has no heading. Give it one or, if a cell before it holds "
                        "the separator, put that cell in quotation marks."
                    )
                if name:
                    if place in unreadable:
                        raise ValidationError(unreadable[place])
                    if self.columns.is_empty(name, cell):
                        empty |= self.columns.read(name, cell)
                        continue
                    for field, value in self.columns.read(name, cell).items():
                        if values.setdefault(field, value) != value:
                            label = self.columns.labels[field]
                            raise ValidationError(f"This row gives two values for {label}.")
            except ValidationError as error:
                column = ": ".join(filter(None, [get_column_letter(place + 1), heading]))
                shown = Truncator(cell).chars(40)
                self.problems.append(Problem(row.number, column, shown, error.messages[0]))
        if len(self.problems) > before:
            return None
        both = empty | values
        return {n: both[n] for n in self.columns.fields if n in both}, empty.keys() - values

    def _plan_row(self, row: int, values: dict[str, Any], empty: set[str]) -> None:
        key = fold(values["name"])
        old = self._items.get(key)
        try:
            if self._seen.setdefault(key, row) != row:
                raise Refusal(f"Row {self._seen[key]} has the same name.")
            record = msgspec.convert((old.data if old else {}) | values, self.kind.record)
            before = catalogue.record_of(self.campaign.game, old) if old else None
            record = self._directory.resolved(record, before)
            record = self._directory.identified(self.kind.slug, record, before)
        except (msgspec.ValidationError, Refusal) as error:
            self.problems.append(Problem(row, "", values["name"], str(error)))
            return
        # References take the catalogue's spelling.
        values |= {name: getattr(record, name) for name in values if name != SECRET}
        usual = old.secret if old else self.kind.slug in catalogue.SECRET_AT_FIRST
        secret = values.get(SECRET, usual)
        item = catalogue.item_for(self.campaign, record, secret=secret)
        if old is None:
            fields = self.columns.fields
            given = {n: v for n, v in values.items() if n != "name" and v != fields[n].initial}
            lines = [f"{self.columns.labels[n]}: {self._spelled(n, v)}" for n, v in given.items()]
            self.changes.append(Change(row, item, True, lines))
        elif lines := self._differences(old, values, empty):
            item.pk, item.key = old.pk, old.key
            self.changes.append(Change(row, item, False, lines))
        else:
            self.unchanged += 1

    def _differences(self, old: Item, values: dict[str, Any], empty: set[str]) -> list[str]:
        record = catalogue.record_of(self.campaign.game, old)
        was = msgspec.structs.asdict(record) | {SECRET: old.secret}
        return [
            f"{self.columns.labels[name]}: "
            f"{self._spelled(name, was[name])} → {self._spelled(name, value)}"
            + (", cleared by an empty cell" if name in empty else "")
            for name, value in values.items()
            if value != was[name]
        ]

    def _spelled(self, name: str, value: Any) -> str:
        return spelled(self.columns.fields[name], value)


class ImportSpreadsheet(Command, tag="catalogue.import"):
    is_internal = True  # The grid is within its limits because `reading.read` made it.
    kind: Key
    grid: Grid
    kept: list[int] = []

    def run(self, action: Action) -> list[Item]:
        kind = catalogue.list_of(action.campaign, self.kind)
        plan = RowsPlan(action.viewer, kind, self.grid, self.kept)
        if plan.problems:
            raise Invalid(f"Row {plan.problems[0].row}: {plan.problems[0].message}")
        if items := [change.item for change in plan.changes]:
            lines = [
                f"{change.item.name}: {'added' if change.is_new else '; '.join(change.lines)}"
                for change in plan.changes[:MOST_LOGGED]
            ]
            if len(items) > MOST_LOGGED:
                lines.append(f"And {len(items) - MOST_LOGGED} more.")
            with saving(action, items):
                Item.objects.bulk_create(
                    items, update_conflicts=True, unique_fields=["id"], update_fields=IMPORTED
                )
            note(action, f"{plan.kind.plural} from a spreadsheet: {plan.summary}", *lines)
        return items
