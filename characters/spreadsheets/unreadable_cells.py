"""Cells of a workbook that read as empty and are not."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import IO
from urllib.parse import urljoin
from zipfile import ZipFile

from defusedxml.ElementTree import fromstring, iterparse
from openpyxl.utils import get_column_letter
from openpyxl.utils.cell import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import REL_NS, SHEET_MAIN_NS

ROW, CELL, FORMULA, VALUE, MERGE = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("row", "c", "f", "v", "mergeCell")
)
UNSAVED = (
    "{} holds a formula whose result was not saved. Open the file in a spreadsheet, save it and "
    "try again."
)
MERGED = "{} is part of the merged cell {}. Unmerge it, and give each cell its own value."

Unreadable = tuple[int, int, str]  # A cell's row and column, and the cause.


def open_sheet(parts: ZipFile, title: str) -> IO[bytes]:
    """A sheet's XML, which openpyxl has no public way to give."""
    book = _related(parts, "", "Type", f"{REL_NS}/officeDocument")
    sheets = fromstring(parts.read(book)).iterfind("{*}sheets/{*}sheet")
    link = next(sheet.get(f"{{{REL_NS}}}id") for sheet in sheets if sheet.get("name") == title)
    return parts.open(_related(parts, book, "Id", link))


def _related(parts: ZipFile, source: str, attribute: str, value: str) -> str:
    """The path that one of a part's relationships points at."""
    folder, slash, name = source.rpartition("/")
    links = fromstring(parts.read(f"{folder}{slash}_rels/{name}.rels"))
    target: str = next(link.get("Target") for link in links if link.get(attribute) == value)
    return urljoin(f"/{source}", target).lstrip("/")


def unreadable_cells(source: IO[bytes], rows: list[int], width: int) -> Iterator[Unreadable]:
    """Unsaved formulas in a sheet's XML, and merged cells in these `rows`.

    openpyxl's read-only mode reports neither formulas nor merges. Its normal mode would
    allocate every merged cell.
    """
    for _, element in iterparse(source):
        if element.tag == CELL and element.find(FORMULA) is not None:
            # A formula whose result is empty text is saved with the type "str".
            if not element.findtext(VALUE) and element.get("t") != "str":
                yield *coordinate_to_tuple(element.get("r")), UNSAVED.format(element.get("r"))
        elif element.tag == MERGE:
            yield from _covered(CellRange(element.get("ref")), rows, width)
        if element.tag in (ROW, MERGE):
            element.clear()


def _covered(merged: CellRange, rows: list[int], width: int) -> Iterator[Unreadable]:
    left, top, right, bottom = merged.bounds
    if left > width:
        return
    for row in rows[bisect_left(rows, top) : bisect_right(rows, bottom)]:
        for column in range(left, min(right, width) + 1):
            if (row, column) != (top, left):
                yield row, column, MERGED.format(f"{get_column_letter(column)}{row}", merged.coord)
