"""Writing CSV that a spreadsheet opens as UTF-8, with no cell run as a formula."""

import csv
import io
import re
from collections.abc import Iterable

CONTENT_TYPE = "text/csv; charset=utf-8"
# Without it, Excel reads the file in the computer's own code page.
BYTE_ORDER_MARK = "\ufeff"
# Leading apostrophes match too, so `as_typed` can restore text that began with one.
FORMULA = re.compile(r"[\s']*[-=+@]")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # Empty and plain cells skip `_cell`, because a history export has millions of them.
    csv.writer(text).writerows(
        [c if c is None or (type(c) is str and c[:1].isalnum()) else _cell(c) for c in row]
        for row in rows
    )
    return text.getvalue()


def as_typed(cell: str) -> str:
    """Without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return ("yes" if value else "no") if isinstance(value, bool) else value
