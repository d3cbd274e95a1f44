"""Finding a list's rows in a CSV file or an Excel workbook."""

import csv
import io
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple
from zipfile import ZipFile

import openpyxl

from campaigns.game import CatalogueList
from characters.catalogue import MAX_ITEMS
from characters.spreadsheets.columns import Columns
from characters.spreadsheets.numbers import as_text
from characters.spreadsheets.unreadable_cells import open_sheet, unreadable_cells
from rules.names import fold
from rules.refusal import Refusal

MB = 2**20
LARGEST = 2 * MB
LARGEST_UNPACKED = 20 * MB
MOST_COLUMNS = 100
MOST_SHEETS = 50
HEADER_WITHIN = 30
MOST_ROWS = 100_000  # Formatting can leave many empty rows.
MOST_UNREADABLE = 100_000
SEPARATORS = ",;\t|"
ZIP, OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
SAVE_AS = "Save it as “CSV UTF-8” or as an Excel workbook (.xlsx), and try again."


class Row(NamedTuple):
    number: int  # As a spreadsheet shows it.
    cells: list[str]
    unreadable: tuple[tuple[int, str], ...] = ()  # Columns that only seem empty, and why.


class Grid(NamedTuple):
    headings: list[str]
    rows: list[Row]
    sheet: str = ""  # The worksheet's name, if the workbook has several.


def read(content: bytes, kind: CatalogueList) -> Grid:
    """From a workbook, the sheet named after the list, or else the one whose headings fit best."""
    if len(content) > LARGEST:
        raise Refusal(f"That file is over {LARGEST // MB} MB, which is more than any list needs.")
    if content.startswith(OLD_EXCEL):
        raise Refusal(f"That is an old Excel file, or one with a password. {SAVE_AS}")
    if content.startswith(ZIP):
        return _workbook(content, Columns(kind), kind.plural)
    return _text(content, Columns(kind))


def _text(content: bytes, columns: Columns) -> Grid:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = None
    if text is None or "\0" in text:
        raise Refusal(f"That file is not UTF-8 text. {SAVE_AS}")

    def rows(separator: str) -> Iterator[list[str]]:
        # The null is a sentinel: it ends up inside a cell if a quotation mark is never closed.
        lines = io.StringIO(f"{text}\n\0", newline="")
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            yield [] if row == ["\0"] else row

    csv.field_size_limit(LARGEST)  # More can be long.
    unclosed = "has a quotation mark that is never closed."
    try:
        separator = max(SEPARATORS, key=lambda each: _header(rows(each), columns)[0])
        grid = _grid(rows(separator), columns, _header(rows(separator), columns))
    except csv.Error:
        raise Refusal(f"That file has an enormous cell, or {unclosed}") from None
    if "\0" in grid.rows[-1].cells[-1]:
        raise Refusal(f"Row {grid.rows[-1].number} {unclosed}")
    return grid


def _workbook(content: bytes, columns: Columns, title: str) -> Grid:
    with _parsing(), ZipFile(io.BytesIO(content)) as parts:
        unpacked = sum(part.file_size for part in parts.infolist())
    if unpacked > LARGEST_UNPACKED:
        raise Refusal("That workbook is too large. Save this list in a file of its own.")
    # openpyxl warns of each feature that it skips, such as a drop-down list.
    with warnings.catch_warnings(action="ignore"):
        with _parsing():
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        if not (names := [sheet.title for sheet in book.worksheets[:MOST_SHEETS]]):
            raise Refusal(f"That workbook has no sheet of cells. {SAVE_AS}")

        def rows(name: str) -> Iterator[list[str]]:
            with _parsing():
                book[name].reset_dimensions()
                for row in book[name].iter_rows(max_col=MOST_COLUMNS, values_only=True):
                    yield [as_text(value) for value in row]

        named = [name for name in names if fold(name) == fold(title)]
        best = max(named or names, key=lambda name: _header(rows(name), columns)[0])
        grid = _grid(rows(best), columns, _header(rows(best), columns))
    return _with_unreadable(grid, content, best)._replace(sheet=best if len(names) > 1 else "")


@contextmanager
def _parsing() -> Iterator[None]:
    """Wrap only openpyxl calls in this, since a damaged file can raise any exception there."""
    try:
        yield
    except (MemoryError, ImportError):
        raise
    except Exception as error:
        raise Refusal(f"That file is damaged, or is no Excel workbook. {SAVE_AS}") from error


def _with_unreadable(grid: Grid, content: bytes, sheet: str) -> Grid:
    cells, width = {row.number: row.cells for row in grid.rows}, len(grid.headings)
    found: dict[int, dict[int, str]] = defaultdict(dict)
    with _parsing(), ZipFile(io.BytesIO(content)) as parts, open_sheet(parts, sheet) as source:
        causes = list(islice(unreadable_cells(source, list(cells), width), MOST_UNREADABLE + 1))
    if len(causes) > MOST_UNREADABLE:
        raise Refusal(f"That workbook has too many formulas or merged cells. {SAVE_AS}")
    for row, column, cause in causes:
        if row in cells and column <= width:
            found[row][column - 1] = cause
    rows = [row._replace(unreadable=tuple(found[row.number].items())) for row in grid.rows]
    return grid._replace(rows=rows)


def _header(rows: Iterable[list[str]], columns: Columns) -> tuple[int, int]:
    """How many columns the likeliest row of headings names, and that row's number."""
    best = (0, 0)
    for number, cells in enumerate(islice(rows, HEADER_WITHIN), 1):
        names = set(columns.named(cells[:MOST_COLUMNS])) - {""}
        if "name" in names and len(names) > best[0]:
            best = len(names), number
    return best


def _grid(rows: Iterable[list[str]], columns: Columns, header: tuple[int, int]) -> Grid:
    if not header[0]:
        labels = ", ".join(columns.headings.values())
        raise Refusal(
            f"That file has no row of headings with “Name” in it. This list has {labels}."
        )
    found: list[Row] = []
    for number, row in islice(enumerate(rows, 1), header[1] - 1, None):
        cells = _trimmed(row) if any(row) else []
        # A column of tick boxes often continues below the last real row.
        if all(cell.lower() in ("", "false") for cell in cells):
            cells = []
        if len(cells) > MOST_COLUMNS:
            raise Refusal(f"Row {number} has more than {MOST_COLUMNS} columns.")
        # A long list may repeat its headings.
        if cells and (not found or cells != found[0].cells):
            found.append(Row(number, cells))
        if len(found) > MAX_ITEMS + 1 or number > MOST_ROWS:
            raise Refusal(
                f"That file has too many rows, counting empty ones. A catalogue holds {MAX_ITEMS} "
                "items. Copy the list to a new sheet."
            )
    if len(found) == 1:
        raise Refusal("That file has headings, but no rows below them.")
    return Grid(found[0].cells, found[1:])


def _trimmed(row: list[str]) -> list[str]:
    cells = [cell.strip() for cell in row]
    while cells and not cells[-1]:
        cells.pop()
    return cells
