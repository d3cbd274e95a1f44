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
from characters.signals import catalogue_changed
from characters.spreadsheets.amounts import NONE, explained
from characters.spreadsheets.cells import Column, Values
from characters.spreadsheets.columns import SECRET, Columns
from characters.spreadsheets.differences import differences
from characters.spreadsheets.more import MORE
from characters.spreadsheets.reading import Grid, Row
from characters.spreadsheets.records import Builder, UnknownNames
from characters.spreadsheets.writing import as_typed
from rules.fields import NAME_LENGTH
from rules.formulas import Mistake
from rules.names import fold
from rules.refusal import Refusal
from rules.words import listed

MOST_LOGGED = 50
IMPORTED = ["name", "data", "secret", "starter"]
SUM = r"(?:(?:grand|sub|running) ?)?(?:totals?|sums?)|(?:gesamt|zwischen)?summe|gesamt|somme"
# "Total", "Subtotal (melee)" and "Melee total", but no "Totem" or "Summoning horn".
SUMMARY = re.compile(rf"(?:{SUM})\b.*|.*\b(?:{SUM})|average|avg|mean|count|totaa?le?|suma")
ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|NAME\?|N/A|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:\d{3}")
# Columns that some rows have no use for, such as Kind where there is no damage.
OPTIONAL = ("damage", "kind", "healing", "protection")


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
        self.unused: list[str] = []
        self.unchanged = 0
        self._names = self.columns.named(grid.headings)
        self.ignored = [h for h, n in zip(grid.headings, self._names, strict=True) if h and not n]
        self._headings = grid.headings
        self._items = {fold(i.name): i for i in self.campaign.items.filter(kind=kind.slug)}
        self._builder = Builder(viewer, kind, self.columns.layout)
        self._seen: dict[str, int] = {}
        for name in filter(None, self._names):
            if self._names.count(name) > 1:
                heading = self.columns.headings[name]
                raise Refusal(f"Two columns are headed “{heading}”. Remove one.")
        for row in grid.rows:
            if row.number not in kept and (query := self._query(row)):
                self.queries.append(query)
            else:
                self._plan_row(row)
        self.new_kinds = list(self._builder.new_kinds.values())

    @property
    def summary(self) -> str:
        new = sum(change.is_new for change in self.changes)
        return f"{new} new, {len(self.changes) - new} changed"

    def _query(self, row: Row) -> Query | None:
        name = self._cell(row, "name")
        words = " ".join(re.findall(r"\w+", fold(name[:NAME_LENGTH])))
        stands_alone = len(self._headings) > 1 and sum(map(bool, row.cells)) == 1
        is_heading = stands_alone and (name.isupper() or name.endswith(":"))
        is_doubtful = (is_heading or SUMMARY.fullmatch(words)) and fold(name) not in self._items
        return Query(row.number, name) if is_doubtful else None

    def _cell(self, row: Row, name: str) -> str:
        return dict(zip(self._names, row.cells, strict=False)).get(name, "")

    def _plan_row(self, row: Row) -> None:
        """The row's cells are laid over those that the item would be exported with."""
        name = " ".join(as_typed(self._cell(row, "name")).split())
        old = self._items.get(fold(name))
        before = catalogue.record_of(self.campaign.game, old) if old else None
        was = self.columns.values_of(before, secret=old.secret) if old else self.columns.defaults
        earlier = len(self.problems)
        given, emptied = self._edits(row, was, is_new=old is None)
        values, is_read = was | emptied | given, len(self.problems) == earlier
        if name and (first := self._seen.setdefault(fold(name), row.number)) != row.number:
            self.problems.append(Problem(row.number, "", name, f"Row {first} has the same name."))
        try:
            record = before if values == was else self._builder.record(values, before, self._names)
        except UnknownNames as error:
            self.problems += [Problem(row.number, "", name, each) for each in error.reasons]
        except (msgspec.ValidationError, Refusal) as error:
            # Any other fault may come only from the lack of a cell that could not be read.
            if is_read or isinstance(error, Mistake):
                self.problems.append(self._problem(row, name, error))
        if len(self.problems) > earlier:
            return
        item = catalogue.item_for(self.campaign, record, secret=values[SECRET])
        now = self.columns.values_of(record, secret=item.secret)
        self.unused += [
            f"{column.label} in row {row.number}"
            for column in (self.columns.each[each] for each in OPTIONAL if given.get(each))
            if now[column.name] == column.default != given[column.name] != NONE
        ]
        if old and now == was:
            self.unchanged += 1
            return
        if old:
            item.pk, item.key = old.pk, old.key
        lines = differences(self.columns, (before, was), (record, now), emptied.keys() - given)
        self.changes.append(Change(row.number, item, old is None, lines))

    def _edits(self, row: Row, was: Values, *, is_new: bool) -> tuple[Values, Values]:
        """The values that a row gives, less any that are wrong, and its empty cells' defaults."""
        given: Values = {}
        emptied: Values = {}
        unreadable = dict(row.unreadable)
        places = zip_longest(self._headings, self._names, row.cells, fillvalue="")
        for place, (heading, name, cell) in enumerate(places):
            try:
                if cell and not heading:
                    raise ValidationError(
                        "This column has no heading. Give it one or, if a cell before it holds "
                        "the separator, put that cell in quotation marks."
                    )
                if not name:
                    continue
                if place in unreadable:
                    raise ValidationError(unreadable[place])
                column = self.columns.each[name]
                # A cell that is as it was exported is no edit, so it clashes with none.
                if not is_new and _is_unedited(column, cell, was[name]):
                    continue
                if column.is_empty(cell):
                    emptied[name] = column.default
                else:
                    self._read(column, cell, given)
            except ValidationError as error:
                self.problems.append(self._in_cell(row, place, error.messages[0]))
        return given, emptied

    def _read(self, column: Column, cell: str, given: Values) -> None:
        if ERROR.fullmatch(cell):
            raise ValidationError(f"Its formula gives the error {cell}. Mend it there.")
        text = column.tidied(as_typed(cell))
        for name, value in column.read(text, self._builder.vocabulary).items():
            if fold(str(given.setdefault(name, value))) != fold(str(value)):
                label = self.columns.each[name].label
                raise ValidationError(f"This row gives two values for {label}.")

    def _problem(self, row: Row, name: str, error: Exception) -> Problem:
        """The other cells' formulas have been read, so a mistake in one is More's."""
        if isinstance(error, Mistake) and MORE in self._names:
            message = f"In “{Truncator(error.typed).chars(60)}”: {explained(error)}"
            return self._in_cell(row, self._names.index(MORE), message)
        return Problem(row.number, "", name, str(error))

    def _in_cell(self, row: Row, place: int, message: str) -> Problem:
        column = ": ".join([get_column_letter(place + 1), *self._headings[place : place + 1]])
        shown = Truncator("".join(row.cells[place : place + 1])).chars(40)
        return Problem(row.number, column.removesuffix(": "), shown, message)


def _is_unedited(column: Column, cell: str, value: Any) -> bool:
    exported = column.cell(value)
    return column.tidied(as_typed(cell)) == column.tidied("" if exported is None else str(exported))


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
            kinds = [catalogue.item_for(action.campaign, each) for each in plan.new_kinds]
            if kinds:
                lines.append(f"New kinds of damage: {listed(each.name for each in kinds)}.")
            before = catalogue.shelves(action.viewer)
            with saving(action, [*items, *kinds]):
                Item.objects.bulk_create(
                    [*items, *kinds],
                    update_conflicts=True,
                    unique_fields=["id"],
                    update_fields=IMPORTED,
                )
            catalogue_changed.send(Item, action=action, before=before)
            note(action, f"{plan.kind.plural} from a spreadsheet: {plan.summary}", *lines)
        return items
