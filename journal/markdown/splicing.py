"""Replacing spans of a text, and mapping offsets in the result back to the original."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from typing import NamedTuple


class Splice(NamedTuple):
    start: int
    stop: int
    text: str = ""


class Spliced:
    def __init__(self, original: str, splices: Iterable[Splice]) -> None:
        """The splices are in order, and do not overlap."""
        parts: list[str] = []
        self._ends: list[int] = []
        self._shifts = [0]
        done = 0
        for start, stop, text in splices:
            parts += [original[done:start], text]
            self._shifts.append(self._shifts[-1] + stop - start - len(text))
            self._ends.append(stop - self._shifts[-1])
            done = stop
        self.text = "".join([*parts, original[done:]])

    def origin(self, place: int) -> int:
        """The original offset of the character at this offset."""
        return place + self._shifts[bisect_right(self._ends, place)]

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """The original span of this one, without anything that was cut at either end."""
        return self.origin(start), stop + self._shifts[bisect_left(self._ends, stop)]
