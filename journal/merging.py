"""Two people's edits to one text, made into one that loses neither."""

from difflib import SequenceMatcher
from typing import NamedTuple

MINE, THEIRS, END = "⟦ Your version ⟧", "⟦ Their version ⟧", "⟦ End of both versions ⟧"


class Merged(NamedTuple):
    text: str
    clashed: bool  # Both changed one line. The text then holds both versions, marked.


class Edit(NamedTuple):
    start: int
    stop: int
    lines: list[str]
    is_mine: bool


def merge(base: str, mine: str, theirs: str) -> Merged:
    if theirs in (base, mine):
        return Merged(mine, False)
    lines = base.split("\n") if base else []
    edits = _edits(lines, theirs, is_mine=False) + _edits(lines, mine, is_mine=True)
    merged, done, clashed = [], 0, False
    for group in _overlapping(sorted(edits, key=lambda edit: (edit.start, edit.stop))):
        start, stop = group[0].start, max(edit.stop for edit in group)
        my, their = (_applied(lines, start, stop, group, is_mine) for is_mine in (True, False))
        merged += lines[done:start]
        done = stop
        if their in (my, lines[start:stop]):
            merged += my
        elif my == lines[start:stop]:
            merged += their
        elif start == stop:
            # Both added something in one place, as two people taking notes do.
            merged += their + my
        else:
            merged += [MINE, *my, THEIRS, *their, END]
            clashed = True
    return Merged("\n".join(merged + lines[done:]), clashed)


def _edits(base: list[str], text: str, *, is_mine: bool) -> list[Edit]:
    lines = text.split("\n") if text else []
    changes = SequenceMatcher(None, base, lines).get_opcodes()
    return [Edit(a, b, lines[c:d], is_mine) for tag, a, b, c, d in changes if tag != "equal"]


def _overlapping(edits: list[Edit]) -> list[list[Edit]]:
    groups: list[list[Edit]] = []
    reach = 0
    for edit in edits:
        if groups and (edit.start < reach or edit[:2] == groups[-1][-1][:2]):
            groups[-1].append(edit)
        else:
            groups.append([edit])
        reach = max(reach, edit.stop)
    return groups


def _applied(base: list[str], start: int, stop: int, edits: list[Edit], is_mine: bool) -> list[str]:
    """One side's version of `base[start:stop]`."""
    lines = []
    for edit in edits:
        if edit.is_mine == is_mine:
            lines += base[start : edit.start] + edit.lines
            start = edit.stop
    return lines + base[start:stop]
