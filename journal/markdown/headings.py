"""The places in a text that a link can lead to: its headings, and blocks that end in a `^name`."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from journal.markdown.references import HEADING
from rules.names import fold

JOINERS = re.compile("[\ufe0e\ufe0f\u200d]")
DEEPEST = 7  # Six ranks of heading, and a block.


class Anchor(NamedTuple):
    name: str
    tokens: range  # For a heading, up to the next heading of the same rank.


def anchor(name: str) -> str:
    """The HTML id for a heading. A name with no letters is spelled in code points."""
    name = JOINERS.sub("", fold(name))
    kept = "".join(each if unicodedata.category(each)[0] in "LMN" else " " for each in name)
    return "at-" + "-".join(kept.split() or (f"{ord(each):x}" for each in name if each != " "))


def is_plain(heading: str) -> bool:
    """Whether its `anchor` is enough to find it by, without reading the page."""
    return "#" not in heading and all(unicodedata.category(each) != "So" for each in heading)


def distinct(anchors: Iterable[str]) -> Iterator[str]:
    """Repeats are numbered from 1, as GitHub and MkDocs number them."""
    taken: set[str] = set()
    repeats: Counter[str] = Counter()
    for first in anchors:
        each = first
        while each in taken:
            repeats[first] += 1
            each = f"{first}-{repeats[first]}"
        taken.add(each)
        yield each


class Outline:
    def __init__(self, places: Sequence[Anchor]) -> None:
        anchors = [anchor(place.name) for place in places]
        self.ids = dict(zip(places, distinct(anchors), strict=True))
        self._named: dict[str, list[Anchor]] = {}
        for place, first in zip(places, anchors, strict=True):
            self._named.setdefault(first, []).append(place)
        for place, numbered in self.ids.items():
            self._named.setdefault(numbered, [place])

    def find(self, heading: str) -> Anchor | None:
        """`Crypt#Treasure` is the Treasure under Crypt, unless one heading has all of that."""
        for path in ([heading], HEADING.split(heading)[-DEEPEST:]):
            found: list[Anchor] = []
            for depth, name in enumerate(filter(str.strip, path)):
                inside = {index for each in found for index in each.tokens[1:]}
                found = [p for p in self._called(name) if not depth or p.tokens.start in inside]
            if found:
                return found[0]
        return None

    def _called(self, name: str) -> list[Anchor]:
        """The places with this anchor. An exact match wins: `🔥 Trap` is not `💧 Trap`."""
        alike, name = self._named.get(anchor(name), []), JOINERS.sub("", fold(name))
        return [each for each in alike if JOINERS.sub("", fold(each.name)) == name] or alike
