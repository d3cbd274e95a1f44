"""A table of pages' properties: chosen, filtered and sorted by only what its viewer may see."""

import operator
from collections.abc import Iterable
from copy import copy
from itertools import islice
from typing import Any, NamedTuple

from django.db.models import Q
from django.template.loader import render_to_string

from campaigns.viewer import Viewer
from journal import browsing, folders
from journal.links.finding import Finder
from journal.models import Page, Property
from journal.models.page import PageQuerySet
from journal.properties.queries import KIND, TAG, Condition, Group, Order, Query
from journal.properties.reading import FLAGS, OF_THE_PAGE, Cell, Reader, Row, Value, rank
from rules.names import fold

MOST_COLUMNS, MOST_EMBEDDED = 12, 100
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Line(NamedTuple):
    page: Row
    cells: list[Cell]


class Table:
    def __init__(self, viewer: Viewer, query: Query, finder: Finder | None = None) -> None:
        self.viewer, self.query, self.reader = viewer, query, Reader(viewer, finder)
        self.pages = self._chosen()
        self.offered = self.columns = self._columns()

    def rows(self) -> Any:
        """In order. If Postgres can give them so, it is a queryset, and only a slice is read."""
        rows = self.pages.values_list(*self.reader.columns, named=True)
        conditions = (each for group in self.query.filters for each in group.conditions)
        names = {each.name for each in conditions} | {each.name for each in self.query.orders}
        if not self.query.filters and self.query.orders in ([], [Order("file.name")]):
            return rows
        named, found = {name: self.reader.named(name) for name in names}, list(rows)
        self.reader.load(found, [each for each in named.values() if each])
        for group in self.query.filters:
            found = [row for row in found if self._passes(row, group, named)]
        for name, descending in reversed(self.query.orders):
            if by := named[name]:
                found = self._sorted(found, by, descending=descending)
        return found

    def lines(self, rows: Iterable[Row]) -> list[Line]:
        """If the query names no columns, this narrows them to those that these rows fill."""
        self.reader.load(rows := list(rows), self.offered)
        if not self.query.columns:
            filled = (e for e in self.offered if any(self.reader.cell(r, e).values for r in rows))
            self.columns = list(islice(filled, MOST_COLUMNS))
        return [Line(row, [self.reader.cell(row, each) for each in self.columns]) for row in rows]

    def embedded(self) -> str:
        limit = self.query.limit
        rows = list(self.rows()[: MOST_EMBEDDED + 1])[:limit]
        context = {
            "table": self,
            "lines": self.lines(rows[:MOST_EMBEDDED]),
            "is_cut": len(rows) > MOST_EMBEDDED,
            "campaign": self.viewer.campaign,
        }
        return render_to_string("journal/properties/parts.html#embedded", context)

    def _chosen(self) -> PageQuerySet:
        every, sources = Page.objects.visible_to(self.viewer), []
        for name, _, value, negated in self.query.source.conditions:
            if name == TAG:
                inside = browsing.tagged(self.viewer, every, fold(value))
            elif name == KIND:
                inside = every.filter(kind=value)
            else:
                inside = every.in_folder(folders.tidied(value))
            sources.append(Q(pk__in=inside.values("pk"), _negated=negated))
        return every.filter(
            Q(*sources, _connector=Q.OR if self.query.source.any_will_do else Q.AND)
        )

    def _columns(self) -> list[Property]:
        if not (self.query.columns or self.query.is_list):
            return self.reader.likely_in(self.pages)
        columns = []
        for name, label in self.query.columns:
            # Every row starts with its page's name already.
            if (found := self.reader.named(name)) and not _is_title(found):
                columns.append(column := copy(found))
                column.name = label or found.name
        return columns

    def _passes(self, row: Row, group: Group, named: dict[str, Property | None]) -> bool:
        def holds(condition: Condition) -> bool:
            of = named[condition.name]
            cell = self.reader.cell(row, of) if of else Cell(Property(), [])
            return _holds(condition, cell, self.query.knows_former_names) != condition.negated

        return (any if group.any_will_do else all)(map(holds, group.conditions))

    def _sorted(self, rows: list[Row], by: Property, *, descending: bool) -> list[Row]:
        """Pages with no value come last, either way."""
        keyed = [([rank(by, str(v)) for v in self.reader.cell(r, by).values], r) for r in rows]
        filled = sorted((e for e in keyed if e[0]), key=operator.itemgetter(0), reverse=descending)
        return [*(row for _, row in filled), *(row for key, row in keyed if not key)]


def _is_title(column: Property) -> bool:
    return OF_THE_PAGE.get(column.field, ("", ""))[1] == "title"


def _holds(condition: Condition, cell: Cell, knows_former_names: bool) -> bool:
    def texts(value: Value) -> set[str]:
        return {str(value), value.written} if knows_former_names else {str(value)}

    _, test, sought, _ = condition
    wanted = rank(cell.property, sought)
    if not test:
        return any(FLAGS.get(fold(str(each)), str(each) != "0") for each in cell.values)
    if test == "contains":
        return any(fold(sought) in fold(text) for each in cell.values for text in texts(each))
    if test in ORDERINGS:
        ranks = (rank(cell.property, str(each)) for each in cell.values)
        return any(each[0] == wanted[0] and ORDERINGS[test](each, wanted) for each in ranks)
    ranks = (rank(cell.property, text) for each in cell.values for text in texts(each))
    return (wanted in ranks if sought else not cell.values) == (test == "=")
