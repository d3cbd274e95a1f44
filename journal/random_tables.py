"""One roll on a table, with the dice in its row and the other tables that the row leads to."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.utils.text import Truncator
from markdown_it.token import Token

from campaigns.models import Audience
from campaigns.writing import Action
from journal import access, browsing, revisions
from journal.links import Links
from journal.links.finding import Finder
from journal.links.targets import Pages
from journal.markdown.dice import dice_in, request_of
from journal.markdown.document import Document
from journal.markdown.parsing import parsed
from journal.markdown.references import Reference
from journal.markdown.rollers import Roller, tag_in
from journal.markdown.runs import Run, dice_in_code, text
from journal.markdown.tables import Cell, Table, choices_in, tables
from journal.models import Page
from rules.names import fold
from rules.notation.formula import Request, Throw, roll
from rules.notation.handful import Handful
from rules.outcome import Outcome
from rules.report import Heading, Line, Roll
from rules.words import minus

DEEPEST, MOST_ROLLS = 5, 40
# Limits the text of other pages that one roll parses, since it holds the campaign's lock.
MOST_READ, LEAST_READ = 200_000, 2000
LONGEST_ROW = 1000
NOT_ROLLED = "(not rolled)"


class PagePart(NamedTuple):
    """One part of a page."""

    page: Page
    document: Document
    links: Links


class Reached(NamedTuple):
    source: PagePart
    table: Table


class Draw:
    """One roll and its nested rolls. It reads only pages that the roller may read."""

    def __init__(self, action: Action, *, openly: bool = False) -> None:
        self.action, self.openly, self.outcome = action, openly, Outcome[Any]("")
        self.pages: list[Page] = []  # The pages that it drew from.
        self.is_cut_short = False
        self._rolls, self._unread = 0, MOST_READ
        self._finder = Finder(action.viewer)
        self._tagged: dict[str, list[Page]] = {}
        self._read: dict[str, list[PagePart]] = {}
        self._reached = cache(self._table_at)

    def part_of(self, page: Page, part: str, *, unveiled: bool) -> PagePart:
        viewer = self.action.viewer
        document = parsed(access.text_of(viewer, page, part), unveiled=unveiled)
        links = Links(viewer, page.key, part, page.folder, finder=self._finder)
        return PagePart(page, document, links)

    def on(self, source: PagePart, table: Table, depth: int = 0) -> int:
        """Roll on the table, add the row to the outcome, and return the total."""
        total = self._total(source, table)
        if not (row := table.row_for(total)):
            self.outcome.note(f"The table has no row for {minus(total)}.")
            return total
        at = len(self.outcome.parts)
        self.outcome.parts[at:at] = map(Line, self._told(source, row.cells, depth))
        self._follow_links(source, row.cells, depth)
        return total

    def reached_by(self, source: PagePart, reference: Reference) -> Reached | None:
        found = source.links.follow(reference)
        if found and isinstance(found.target.kind, Pages):
            return self._reached(found.target.key, found.heading, bool(reference.roller))
        if not found and reference.target.startswith("#"):
            return self._reached(source.page.key, reference.target[1:], bool(reference.roller))
        return None

    def drawn(self, reached: Reached, roller: Roller, depth: int = 0) -> str:
        """Roll a roller, and return the text that replaces it."""
        source, table = reached
        times, rows = roller.times, []
        request = request_of(times)
        for _ in range(self._roll(request) if request else int(times) if times.isdecimal() else 1):
            if not self._may_go_on(depth):
                break
            total = self._total(source, table)
            if row := table.row_for(total):
                cells = self._chosen(row.cells, roller.options)
                rows.append("; ".join(self._told(source, cells, depth)))
                self._follow_links(source, cells, depth)
            else:
                rows.append(f"(no row for {minus(total)})")
        return ", ".join(rows) or NOT_ROLLED

    def page_tagged(self, tag: str) -> str:
        """The title of a random page with that tag. An open roll picks only public pages."""
        if tag not in self._tagged:
            pages = Page.objects.visible_to(self.action.viewer)
            pages = pages.filter(audience=Audience.PUBLIC) if self.openly else pages
            found = browsing.tagged(self.action.viewer, pages, fold(tag))
            self._tagged[tag] = list(found.only("title", "audience").order_by("order", "pk"))
        if not (tagged := self._tagged[tag]):
            self._rolls += 1
            return f"(no {'revealed ' * self.openly}page has #{tag})"
        self.pages.append(page := tagged[self._one_of(len(tagged)) - 1])
        return page.title

    def with_code_rolled(self, source: PagePart, block: Token) -> str:
        """A passage's words, with a result for each roller and each formula in code."""
        rolled = (
            text(minus(self._roll(request)))
            if (request := request_of(dice_in_code(token))) and self._may_go_on()
            else self._in_place_of(source, token, -1)
            for token in block.children or ()
        )
        return source.document.words(rolled)

    def _total(self, source: PagePart, table: Table) -> int:
        self.pages.append(source.page)
        request = request_of(table.formula)
        return self._roll(request) if request else self._one_of(len(table.rows))

    def _one_of(self, sides: int) -> int:
        if sides == 1:
            self._rolls += 1
            return 1
        return self._roll(Request((Throw(Handful(spelling=f"1d{sides}", number=1, sides=sides)),)))

    def _roll(self, request: Request) -> int:
        self._rolls += 1
        [rolled] = roll(request, self.action.context.own_dice, self.action.member.name).parts
        assert isinstance(rolled, Roll)
        self.outcome.parts.append(rolled)
        return rolled.numbers["total"]

    def _may_go_on(self, depth: int = 0) -> bool:
        may = depth <= DEEPEST and self._rolls < MOST_ROLLS
        self.is_cut_short |= not may
        return may

    def _chosen(self, cells: list[Cell], options: list[str]) -> list[Cell]:
        """The column that a roller names, or with `xy` any one, or else all."""
        wanted = set(map(fold, options))
        if named := [cell for cell in cells if fold(cell.header) in wanted]:
            return named
        return [cells[self._one_of(len(cells)) - 1]] if "xy" in wanted and cells else cells

    def _told(self, source: PagePart, cells: list[Cell], depth: int) -> list[str]:
        lines = []
        for header, cell in cells:
            tokens = (self._in_place_of(source, t, depth) for t in self._with_dice_rolled(cell))
            if words := source.document.words(tokens):
                named = f"{header}: {words}" if header and len(cells) > 1 else words
                lines.append(Truncator(named).chars(LONGEST_ROW))
        return lines

    def _with_dice_rolled(self, cell: Token) -> Iterator[Token]:
        run, results = Run(cell.children or ()), []
        for start, stop, dice in dice_in(run.text):
            if self._rolls < MOST_ROLLS and (request := request_of(dice)):
                results.append((start, stop, text(f"{minus(self._roll(request))} ({dice})")))
        return run.changed(results)

    def _in_place_of(self, source: PagePart, token: Token, depth: int) -> Token:
        if tag := tag_in(token):
            return text(self.page_tagged(tag) if self._may_go_on() else NOT_ROLLED)
        reference = source.document.reference(token) if token.type == "reference" else None
        if not reference or not reference.roller:
            return token
        reached = self.reached_by(source, reference)
        return text(self.drawn(reached, reference.roller, depth + 1) if reached else NOT_ROLLED)

    def _follow_links(self, source: PagePart, cells: list[Cell], depth: int) -> None:
        tokens = (each for cell in cells for each in cell.token.children or ())
        references = [source.document.reference(t) for t in tokens if t.type == "reference"]
        self._finder.load_names(each.target for each in references if not each.roller)
        for reference in references:
            if not reference.roller and (inner := self.reached_by(source, reference)):
                if not self._may_go_on(depth + 1):
                    break
                self.outcome.parts.append(Heading(inner.table.name or inner.source.page.title))
                self.on(*inner, depth + 1)

    def _table_at(self, key: str, heading: str, for_roller: bool) -> Reached | None:
        """The first table under the heading. A link to a whole page needs it to have just one."""
        there = []
        for source in self._parts_of(key):
            document = source.document
            if not for_roller:
                tokens = document.section(heading) if heading else document.tokens
                there += [Reached(source, table) for _, table in tables(document, tokens)]
            elif table := choices_in(document, heading):
                return Reached(source, table)
        return there[0] if len(there) == 1 or (there and heading) else None

    def _parts_of(self, key: str) -> list[PagePart]:
        if key not in self._read:
            if self._unread < 0:
                self.is_cut_short = True
                return []
            viewer = self.action.viewer
            page = Page.objects.visible_to(viewer).get(key=key)
            parts = revisions.parts_for(viewer)
            self._unread -= sum(max(len(getattr(page, part)), LEAST_READ) for part in parts)
            self._read[key] = [self.part_of(page, part, unveiled=viewer.is_rm) for part in parts]
        return self._read[key]
