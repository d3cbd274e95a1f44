"""What can be rolled on: a table whose first column is a die, or any block that a roller names."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from django.utils.crypto import salted_hmac
from markdown_it.token import Token

from journal.markdown import ranges
from journal.markdown.dice import DiceSpan, dice_in, request_of
from journal.markdown.document import Document, walk
from journal.markdown.plugins import block_at
from journal.markdown.runs import Run
from rules.notation.totals import Totals, totals

LONGEST_HEADER = 100
DIGIT_DICE = re.compile(r"1?[dD](([468])\2{1,2})")
ONE_SIDED = re.compile(r"(?i)(?:dice: *)?1?d1")  # It heads a table of one row, and is no die.


class Cell(NamedTuple):
    header: str
    token: Token


class Row(NamedTuple):
    numbers: str  # As typed.
    spans: list[range]  # Empty if `numbers` cannot be parsed.
    cells: list[Cell]


class Table(NamedTuple):
    name: str
    rows: list[Row]
    die: DiceSpan | None = None  # From the first header. Without one, rows are equally likely.
    formula: str = ""
    mark: str = ""

    def row_for(self, total: int) -> Row | None:
        return next((row for row in self.rows if any(total in span for span in row.spans)), None)


def possible(formula: str) -> Totals | None:
    request = request_of(formula)
    return totals(request.throws[0].formula) if request else None


def mark_of(document: Document, tokens: list[Token]) -> str:
    """An id for these tokens' text and links. It is an HMAC, since a link may be hidden."""
    links = [str(document.reference(t)) for t in walk(tokens) if t.type == "reference"]
    return salted_hmac("journal.tables", f"{document.words(tokens)} {links}").hexdigest()[:12]


def tables(document: Document, tokens: list[Token]) -> Iterator[tuple[int, Table]]:
    """The tables that have a die, each with the index of its first token."""
    heading = ""
    for index, token in enumerate(tokens):
        if token.type == "heading_open":
            heading = document.words([tokens[index + 1]])
        elif token.type == "table_open":
            if table := _with_die(document, block_at(tokens, index), heading):
                yield index, table
            heading = ""


def choices_in(document: Document, heading: str) -> Table | None:
    """What a roller draws from there: the first table, or else list, or else the paragraphs."""
    tokens = _named(document, heading)
    first = next((i for i, token in enumerate(tokens) if token.type == "table_open"), None)
    if first is not None:
        grid = _grid(block := block_at(tokens, first))
        if len(grid[0]) > 1 and ONE_SIDED.fullmatch(document.words(grid[0][:1])):
            grid = [cells[1:] for cells in grid]
        return _with_die(document, block, "") or _evenly(_cells(document, grid))
    if items := [each for each in tokens if each.type == "list_item_open"]:
        starts = (i for i, t in enumerate(tokens) if t.type == "list_item_open")
        texts = [tokens[i + 2 : i + 3] for i in starts if tokens[i].level == items[0].level]
    else:
        texts = [[t] for was, t in pairwise(tokens) if was.type == "paragraph_open"]
    return _evenly([[Cell("", t)] for each in texts for t in each if t.content])


def _named(document: Document, heading: str) -> list[Token]:
    """The tokens under a heading or id. An id on a list's last item means the whole list."""
    tokens = document.section(heading) if heading else document.tokens
    if not tokens or tokens[0].type != "list_item_open":
        return tokens
    at = next(i for i, token in enumerate(document.tokens) if token is tokens[0])
    start = next(i for i in range(at, -1, -1) if document.tokens[i].level < tokens[0].level)
    return block_at(document.tokens, start)


def _evenly(rows: list[list[Cell]]) -> Table | None:
    numbered = [Row("", [range(n, n + 1)], cells) for n, cells in enumerate(rows, 1)]
    return Table(rows[0][0].header, numbered) if rows else None


def _grid(tokens: list[Token]) -> list[list[Token]]:
    grid: list[list[Token]] = []
    for token in tokens:
        if token.type == "tr_open" and not token.hidden:
            grid.append([])
        elif token.type == "inline" and not token.hidden:
            grid[-1].append(token)
    return grid


def _cells(document: Document, grid: list[list[Token]]) -> list[list[Cell]]:
    headers = [document.words([cell]) for cell in grid[0]]
    return [list(map(Cell, headers, cells)) for cells in grid[1:]]


def _with_die(document: Document, tokens: list[Token], heading: str) -> Table | None:
    grid = _grid(tokens)
    first = Run(grid[0][0].children or ()).text
    dice = list(dice_in(first, heading=True)) if len(first) <= LONGEST_HEADER else []
    if len(dice) != 1 or len(grid[0]) < 2 or not (body := _cells(document, grid)):
        return None
    # A long table is often folded, with its die repeated over each half.
    headers = [cell.header for cell in body[0]]
    starts = [column for column, header in enumerate(headers) if header == headers[0]]
    lines = [
        (document.words([cells[start].token]), cells[start + 1 : stop])
        for start, stop in pairwise([*starts, len(headers)])
        for cells in body
    ]
    if not any(numbers for numbers, _ in lines):
        lines = [(str(number), cells) for number, (_, cells) in enumerate(lines, 1)]
    lines = [(n, cells) for n, cells in lines if n or any(cell.token.content for cell in cells)]
    rows = [Row(numbers, ranges.read(numbers), cells) for numbers, cells in lines]
    if not any(row.spans for row in rows) and first.strip() != dice[0].dice:
        return None  # It only has dice in a heading, as "Damage 1d6" over a list of names.
    formula = _as_digits(dice[0].dice, rows)
    if top := _shown_as_zero(formula, rows):
        rows = [row._replace(spans=ranges.read(row.numbers, top)) for row in rows]
    return Table(heading or headers[1], rows, dice[0], formula, mark_of(document, tokens))


def _as_digits(die: str, rows: list[Row]) -> str:
    """A d66 is two dice, read as tens and units, unless its rows count from 1."""
    if not (found := DIGIT_DICE.fullmatch(die)):
        return die
    places, sides = len(found[1]), found[2]
    if any(0 < span.start < 10 for row in rows for span in row.spans):
        return die
    higher = (f"1d{sides}*{10**power}" for power in range(places - 1, 0, -1))
    return "+".join([*higher, f"1d{sides}"])


def _shown_as_zero(formula: str, rows: list[Row]) -> int:
    """A d10 shows its 10 as 0, and so may a table that has no other row for it."""
    given = possible(formula)
    if not given or given.listed[0] != 1 or (top := given.listed[-1]) not in (10, 100, 1000):
        return 0
    return 0 if any(top in span for row in rows for span in row.spans) else top
