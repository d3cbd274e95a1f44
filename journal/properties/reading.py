"""Pages' properties as one viewer may see them. Whatever shows, sorts or filters them asks here."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Count, Func, TextField

from campaigns.models import Audience
from campaigns.viewer import Viewer
from journal.links.finding import Finder
from journal.links.kinds import Target
from journal.links.targets import Pictures
from journal.markdown import values
from journal.markdown.fields import key_of
from journal.markdown.references import Reference
from journal.models import Link, Page, Property
from journal.models.page import PageQuerySet
from journal.models.property import MOST_PROPERTIES
from journal.properties import revealed
from rules.names import fold, in_order

NUMBER = re.compile(r"[-+−]?(?:\d{1,15}|\d{1,3}(?:,\d{3}){1,4})(?:\.\d{1,15})?", re.ASCII)
FLAGS = dict.fromkeys(("true", "yes", "on"), True) | dict.fromkeys(("false", "no", "off"), False)
# What a table can ask of any page, by Dataview's names where it has them.
OF_THE_PAGE = {
    "file.name": ("Name", "title"),
    "file.link": ("Name", "title"),
    "file.folder": ("Folder", "folder"),
    "file.kind": ("Kind", "kind"),
}

Row = Any  # A `Page`, or a named tuple of the `Reader.columns` of one.


class Piece(NamedTuple):
    words: str
    target: Target | None = None
    url: str = ""
    is_hidden: bool = False  # The RM is told that players do not see it.


class Value(NamedTuple):
    pieces: list[Piece]
    written: str  # With the names that were typed, which a rename may have made a secret.

    def __str__(self) -> str:
        return "".join(each.words for each in self.pieces)


class Cell(NamedTuple):
    property: Property
    values: list[Value]
    is_withheld: bool = (
        False  # It is in the RM's part, so it is hidden even if its property is not.
    )


class Reader:
    """A player's has only public properties, and takes any other name for one that nobody uses."""

    def __init__(self, viewer: Viewer, finder: Finder | None = None) -> None:
        self.viewer, self.finder = viewer, finder or Finder(viewer)
        every = revealed.defined if viewer.is_rm else revealed.public
        self.defined = {each.field: each for each in every(viewer.campaign)}
        self._stores = ["secret_fields", "fields"] if viewer.is_rm else ["fields"]
        self.columns = ["key", "title", "folder", "kind", "audience", *self._stores]
        self.columns += ["author__name", "author__is_rm"] if viewer.is_rm else []
        self._held: dict[tuple[str, bool, str], str] = {}
        self._links: dict[tuple[Reference, str, str], Piece] = {}

    def named(self, name: str) -> Property | None:
        """The RM can also name any field of front matter that is no property yet."""
        if column := OF_THE_PAGE.get(fold(name)):
            return Property(name=column[0], field=fold(name), public=True)
        field = key_of(name)
        renamed = (each for each in self.defined.values() if key_of(each.name) == field)
        if found := self.defined.get(field) or next(renamed, None):
            return found
        return Property(name=label_of(name), field=field) if self.viewer.is_rm else None

    def usage(self, pages: PageQuerySet) -> Counter[str]:
        """For the RM: how many of the pages have a value for each field."""
        counts: Counter[str] = Counter()
        for store in self._stores:
            field = Func(store, template=FILLED, output_field=TextField())
            filled = pages.order_by().annotate(field=field).values_list("field")
            counts.update(dict(filled.annotate(Count("pk"))))
        return counts

    def likely_in(self, pages: PageQuerySet) -> list[Property]:
        """A player gets every public one, since it may be a secret that some page has a value."""
        if not self.viewer.is_rm:
            return list(self.defined.values())
        counts = self.usage(pages)
        commonest = sorted(counts, key=lambda field: (-counts[field], field))
        return self._in_order(commonest)[:MOST_PROPERTIES]

    def cells_of(self, page: Page) -> list[Cell]:
        fields = sorted({field for store in self._stores for field in getattr(page, store)})
        self.load([page], properties := self._in_order(fields))
        return [cell for each in properties if (cell := self.cell(page, each)).values]

    def load(self, rows: Iterable[Row], properties: Collection[Property]) -> None:
        """Find their links' targets in a fixed number of queries. Call it before `cell`."""
        links = [
            (row.key, is_withheld, link)
            for row in rows
            for texts, is_withheld in (self.stored(row, each) for each in properties)
            for text in texts
            for link in values.links_in(text)
        ]
        if not links:
            return
        found = self.viewer.campaign.links.filter(source__in={key for key, _, _ in links})
        found = found.filter(name__in={link.name for _, _, link in links}).order_by("-part")
        for key, part, name, target in found.values_list("source", "part", "name", "target"):
            self._held[key, part == Link.Part.SECRET, name] = target
        held = [(self._held.get((key, w, link.name), ""), link) for key, w, link in links]
        self.finder.load_ids(target for target, _ in held if target)
        self.finder.load_names(link.target for to, link in held if not self.finder.holds(to))

    def stored(self, row: Row, of: Property) -> tuple[list[str], bool]:
        """The texts of its values, and whether they are from the RM's part."""
        if column := OF_THE_PAGE.get(of.field):
            return [text for text in [getattr(row, column[1])] if text], False
        for store in self._stores:
            if (field := getattr(row, store).get(of.field)) and field["values"]:
                return field["values"], store == "secret_fields"
        return [], False

    def cell(self, row: Row, of: Property) -> Cell:
        texts, is_withheld = self.stored(row, of)
        found = (
            Value(self._pieces(row, of, text, is_withheld), values.plain(text)) for text in texts
        )
        return Cell(of, [each for each in found if str(each)], is_withheld)

    def _pieces(self, row: Row, of: Property, text: str, is_withheld: bool) -> list[Piece]:
        if of.kind == Property.Kind.FLAG and fold(text) in FLAGS:
            return [Piece("Yes" if FLAGS[fold(text)] else "No")]
        if not (link := values.sole_link(text)):
            return [
                Piece(each) if isinstance(each, str) else self._link(row, each, is_withheld)
                for each in values.pieces(text)
            ]
        # It reads as its target's name of today, which the name that was typed may not be.
        piece = self._link(row, link, is_withheld)
        if not piece.target:
            return [piece._replace(is_hidden=True)] if self.viewer.is_rm else []
        is_hidden = self.viewer.is_rm and piece.target.audience != Audience.PUBLIC
        return [piece._replace(words=piece.target.name, is_hidden=is_hidden)]

    def _link(self, row: Row, link: Reference, is_withheld: bool) -> Piece:
        held = self._held.get((row.key, is_withheld, link.name), "")
        if (key := (link, row.folder, held)) not in self._links:
            target = self.finder.follow(link.target, row.folder, held)
            if target is None or target.is_spent or isinstance(target.kind, Pictures):
                self._links[key] = Piece(link.words)
            else:
                self._links[key] = Piece(link.words, target, target.kind.url(self.viewer, target))
        return self._links[key]

    def _in_order(self, fields: list[str]) -> list[Property]:
        others = [field for field in fields if field not in self.defined and self.viewer.is_rm]
        defined = [each for field, each in self.defined.items() if field in fields]
        return [*defined, *(Property(name=label_of(field), field=field) for field in others)]


# The names of the fields that have a value.
FILLED = (
    "jsonb_path_query(%(expressions)s, "
    """'$.keyvalue() ? (@.value.values.size() > 0).key') #>> '{}'"""
)


def label_of(field: str) -> str:
    return re.sub(r"[-_]+", " ", field).capitalize()


def number_in(text: str) -> float | None:
    return float(text.replace(",", "").replace("−", "-")) if NUMBER.fullmatch(text) else None


def rank(of: Property, text: str) -> tuple[int, float, str]:
    """A key that orders values: a choice's as they are listed, then numbers, then words."""
    folded = fold(text)
    if folded in (options := [fold(each) for each in of.options]):
        return 0, options.index(folded), ""
    if folded in FLAGS:
        return 1, FLAGS[folded], ""
    number = number_in(text)
    return (3, 0, in_order(text)) if number is None else (2, number, "")
