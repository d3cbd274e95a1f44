"""CSV that a spreadsheet opens as it was meant."""

import csv
import io
import re
from collections.abc import Iterable

from django.utils.http import content_disposition_header
from django.utils.text import slugify

CONTENT_TYPE = "text/csv; charset=utf-8"
# Without it, Excel reads the file in the computer's own code page.
BYTE_ORDER_MARK = "\ufeff"
# Counting apostrophes in keeps `as_typed` exact for text that began with one.
FORMULA = re.compile(r"[\s']*[-=+@]")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    # A year's history has millions of cells, most of them empty or words.
    csv.writer(text).writerows(
        [c if c is None or (type(c) is str and c[:1].isalnum()) else _cell(c) for c in row]
        for row in rows
    )
    return text.getvalue()


def as_typed(cell: str) -> str:
    """Without the apostrophe that kept it from being a formula."""
    return cell.removeprefix("'") if FORMULA.match(cell) else cell


def attachment(name: str, extension: str) -> dict[str, str]:
    """The header that has a browser save a response, under a name that any system allows."""
    stem = slugify(name, allow_unicode=True) or "talishar"
    return {"Content-Disposition": content_disposition_header(True, f"{stem}.{extension}") or ""}


def _cell(value: object) -> object:
    if isinstance(value, str):
        return f"'{value}" if FORMULA.match(value) else value
    return ("yes" if value else "no") if isinstance(value, bool) else value
