"""A three-way merge, by lines, of two people's edits to one text."""

import re
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import chain, takewhile
from operator import eq
from typing import NamedTuple

from rules.refusal import Refusal

MOST_COMPARED = 1500  # Lines, from the first that differs to the last.
STEP = re.compile(r"[ \t>]*+(?:[-*+]|\d+[.)]) \[.\]")
END = "⟦ End of both versions ⟧"
CLASHED = (
    "Someone changed the same lines while you were writing. Both versions are here, "
    "between ⟦ marks ⟧. Keep what you want of each, and save again."
)


class Clash(NamedTuple):
    """Lines that both changed."""

    mine: list[str]
    theirs: list[str]


class Merged(NamedTuple):
    parts: Sequence[str | Clash]

    @property
    def clashed(self) -> bool:
        return any(isinstance(part, Clash) for part in self.parts)

    @property
    def mine(self) -> str:
        """The text with my side of every clash."""
        return self._joined(lambda clash: clash.mine)

    def marked(self, mine: str = "Your version", theirs: str = "Their version") -> str:
        """With both versions of each clash, under these names."""
        return self._joined(
            lambda clash: [f"⟦ {mine} ⟧", *clash.mine, f"⟦ {theirs} ⟧", *clash.theirs, END]
        )

    def _joined(self, settle: Callable[[Clash], list[str]]) -> str:
        lines = (settle(part) if isinstance(part, Clash) else [part] for part in self.parts)
        return "\n".join(chain.from_iterable(lines))


class Edit(NamedTuple):
    start: int
    stop: int
    lines: list[str]
    is_mine: bool


def merge(base: str, mine: str, theirs: str) -> Merged:
    if theirs in (base, mine):
        return Merged([mine])
    lines = _lines(base)
    edits = _edits(lines, theirs, is_mine=False) + _edits(lines, mine, is_mine=True)
    merged: list[str | Clash] = []
    done = 0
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
            merged += _with_ticks(lines[start:stop], my, their) or [Clash(my, their)]
    return Merged([*merged, *lines[done:]])


def insist_settled(text: str) -> None:
    if END in text:
        raise Refusal("Keep what you want of both versions, without the ⟦ marks ⟧.")


def contrast(mine: str, theirs: str) -> Merged:
    """For two texts whose common base is unknown, so that every difference is a clash."""
    my, their = _lines(mine), _lines(theirs)
    parts: list[str | Clash] = []
    for tag, a, b, c, d in opcodes(my, their):
        parts += my[a:b] if tag == "equal" else [Clash(my[a:b], their[c:d])]
    return Merged(parts)


def opcodes(old: list[str], new: list[str]) -> list[tuple[str, int, int, int, int]]:
    """difflib's opcodes. It is quadratic, so a very long changed span is one replacement."""
    head = alike(old, new)
    tail = alike(old[head:][::-1], new[head:][::-1])
    a, b = old[head : len(old) - tail], new[head : len(new) - tail]
    middle: Sequence[tuple[str, int, int, int, int]] = [("replace", 0, len(a), 0, len(b))]
    if len(a) * len(b) <= MOST_COMPARED**2:
        middle = SequenceMatcher(None, a, b).get_opcodes()
    return [
        ("equal", 0, head, 0, head),
        *((tag, i + head, j + head, k + head, m + head) for tag, i, j, k, m in middle),
        ("equal", len(old) - tail, len(old), len(new) - tail, len(new)),
    ]


def alike(old: Sequence[str], new: Sequence[str]) -> int:
    """The length of their common prefix."""
    return sum(1 for _ in takewhile(bool, map(eq, old, new)))


def _with_ticks(base: list[str], mine: list[str], theirs: list[str]) -> list[str] | None:
    """Merge a task's checkbox and its text separately, so that a tick survives a rewording."""
    if not len(base) == len(mine) == len(theirs):
        return None
    merged = []
    for versions in zip(base, mine, theirs, strict=True):
        parts = list(zip(*map(_box_and_words, versions), strict=True))
        if any(len(set(part)) == 3 for part in parts) or not all(parts[0]):
            return None
        merged.append("".join(their if my == was else my for was, my, their in parts))
    return merged


def _box_and_words(line: str) -> tuple[str, str]:
    box = STEP.match(line)
    return (box[0], line[box.end() :]) if box else ("", line)


def _lines(text: str) -> list[str]:
    return text.split("\n") if text else []


def _edits(base: list[str], text: str, *, is_mine: bool) -> list[Edit]:
    lines = _lines(text)
    changes = opcodes(base, lines)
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
