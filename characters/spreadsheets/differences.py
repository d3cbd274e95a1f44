"""What a row changes, in words, for the preview and the log."""

from collections.abc import Container, Iterator
from typing import Any

from django.utils.text import Truncator

from characters.spreadsheets.cells import Values
from characters.spreadsheets.columns import Columns
from characters.spreadsheets.more import MORE

LONGEST = 200
State = tuple[Any, Values]  # A record and its values. A new thing starts as None and the defaults.


def differences(
    columns: Columns, before: State, after: State, emptied: Container[str]
) -> list[str]:
    (old, was), (new, now) = before, after
    lines = []
    for name, column in columns.each.items():
        if was[name] == now[name] or (old is None and name == "name"):
            continue
        said = list(_in_words(columns, old, new)) if name == MORE else []
        said = said or [(column.label, column.said(was[name]), column.said(now[name]))]
        cause = ", cleared by an empty cell" if name in emptied else ""
        for label, *texts in said:
            first, then = (Truncator(text).chars(LONGEST) for text in texts)
            lines.append(f"{label}: {first} → {then}{cause}" if old else f"{label}: {then}")
    return lines


def _in_words(columns: Columns, old: Any, new: Any) -> Iterator[tuple[str, str, str]]:
    was, now = columns.layout.in_words(old) if old else {}, columns.layout.in_words(new)
    for label in was | now:
        if was.get(label) != now.get(label):
            yield label, was.get(label, "none"), now.get(label, "none")
