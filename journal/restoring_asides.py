"""Putting asides back into a text that was edited by someone who was not sent them."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import accumulate, pairwise

from common import merging
from journal.markdown import hiding, source
from journal.markdown.hiding import Aside
from journal.markdown.splicing import Splice, Spliced
from rules.refusal import Refusal

LINE, WORD = re.compile(r".*\n"), re.compile(r"\w+|[\s\S]")
WORDS = re.compile(r"\S")
PARAGRAPH = re.compile(r"(?<=\n\n)(?=\S)")
TRIES = 4


def put_back(stored: str, withheld: Sequence[Aside], edited: str) -> str:
    """Insert each aside near its old place, checking that exactly the same text is hidden."""
    text, seen = f"{edited.rstrip()}\n", source.without(stored, withheld).text
    moves, page = _Moves(seen.rstrip(" ") + "\n", text), _Page(text)
    cut = accumulate((len(aside.text) for aside in withheld), initial=0)
    places, end = {}, len(seen.rstrip())
    for aside, removed in zip(withheld, cut, strict=False):
        alone = aside.text.endswith("\n") or aside.is_callout
        starts_line = stored[aside.start - 1 : aside.start] in ("", "\n")
        at = aside.start - removed
        if aside.is_front_matter:
            places[aside] = page.beside(aside, 0, alone=True)
        elif starts_line and (alone or aside.stop == len(stored)):
            places[aside] = page.beside(aside, moves.between_lines(at), alone=True)
        else:
            place = page.beside(aside, moves.within_line(at), alone=False)
            # The form takes the spaces off the end of a text.
            lost = " " if at > end and seen[at - 1] == " " and place.text == aside.closed else ""
            places[aside] = place._replace(text=lost + place.text)
    wanted = Counter(aside.mark for aside in (*withheld, *hiding.asides(text.rstrip())))
    last = withheld[-1]
    for attempt in range(TRIES + 1):
        result = Spliced(text, _in_order(places)).text.rstrip()
        found = Counter(aside.mark for aside in hiding.asides(result))
        if found == wanted:
            return _reopened(result, last)
        # The edit changed how an aside parses, so give it a paragraph of its own.
        astray = [aside for aside in withheld if found[aside.mark] < wanted[aside.mark]]
        for aside in astray[: 1 if not attempt else None] if astray and attempt < 2 else withheld:
            places[aside] = page.apart(aside, places[aside].start, earlier=attempt == TRIES - 1)
    raise Refusal("That cannot be saved as it is. Close each comment and block of code in it.")


def _in_order(places: dict[Aside, Splice]) -> Iterator[Splice]:
    """The splices in order, with a blank line after a callout that would absorb the next."""
    ordered = sorted(places.items(), key=lambda each: each[1].start)
    for (aside, place), (_, following) in pairwise(ordered):
        gap = _gap(aside, following.text) if following.start == place.start else ""
        yield place._replace(text=place.text + gap * (not place.text.endswith(f"\n{gap}")))
    yield ordered[-1][1]


def _gap(aside: Aside, following: str) -> str:
    """The separator that stops the following text from being parsed as part of a callout."""
    if not aside.is_callout or hiding.asides(aside.closed + following)[0].text == aside.closed:
        return ""
    return ">" * max(0, min(_depth(aside.text) - 1, _depth(following))) + "\n"


def _reopened(text: str, last: Aside) -> str:
    """If an unclosed aside is still last, leave it unclosed, so that its writer is warned."""
    closed = last.closed.rstrip()
    is_last = last.closer and text.endswith(closed)
    return text.removesuffix(closed) + last.text.rstrip() if is_last else text


class _Page:
    """The edited text, and where in it an aside can stand."""

    def __init__(self, text: str) -> None:
        self.text, self.own = text, hiding.asides(text)
        self.top = max((aside.stop for aside in self.own if aside.is_front_matter), default=0)
        own = (range(a.start, len(text) + 1 if a.closer else a.stop) for a in self.own)
        self._closed = sorted([*hiding.literals(text), *own], key=lambda each: each.start)
        self._starts = [each.start for each in self._closed]
        self._box_ends = {aside.stop for aside in self.own if aside.is_callout}
        breaks = (each.start() for each in PARAGRAPH.finditer(text, self.top))
        self._paragraphs = [self.top, *(at for at in breaks if self._outside(at) == at)]

    def beside(self, aside: Aside, at: int, *, alone: bool) -> Splice:
        """Insert the aside as near to `at` as possible, outside code and other asides."""
        text, at = aside.closed, max(at, self.top)
        while (free := self._outside(self._line_start(at) if alone else at)) != at:
            at, alone = free, alone or free == self._line_start(free)
        if alone:
            text = text.rstrip("\n") + "\n"
        if following := LINE.match(self.text, at):
            text += _gap(aside, following[0])
        return Splice(at, at, "\n" * (at in self._box_ends) + text)

    def apart(self, aside: Aside, at: int, *, earlier: bool) -> Splice:
        if aside.is_front_matter:
            return Splice(0, 0, aside.closed)
        words = WORDS.search(self.text, at)
        nearest = bisect_right(self._paragraphs, words.start() if words else len(self.text))
        at = self._paragraphs[0 if earlier else max(0, nearest - 1)]
        return Splice(at, at, aside.closed.rstrip("\n") + "\n\n")

    def _outside(self, at: int) -> int:
        index = bisect_right(self._starts, at) - 1
        return self._starts[index] if index >= 0 and at in self._closed[index] else at

    def _line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1


def _depth(line: str) -> int:
    return line.removesuffix(line.lstrip(" \t>")).count(">")


class _Moves:
    """Maps an offset in one text to the matching one in another. Both end in a line break."""

    def __init__(self, old: str, new: str) -> None:
        self.old, self.new = LINE.findall(old), LINE.findall(new)
        self.starts, self.new_starts = _starts(self.old), _starts(self.new)
        bare = ([line.strip() for line in lines] for lines in (self.old, self.new))
        self.kept = dict(_moved_lines(*bare))
        self.changes = [span[1:] for span in merging.opcodes(self.old, self.new)]
        for a, b, c, d in self.changes:
            if self.old[a:b] == self.new[c:d]:
                same = zip(range(a, b), range(c, d), strict=True)
                self.kept |= {was: now for was, now in same if was not in self.kept}
        self._old_lines = set(self.old)
        self._by_words = cache(self._compare)

    def within_line(self, at: int) -> int:
        at = min(at, self.starts[-1] - 1)
        line = bisect_right(self.starts, at) - 1
        if line in self.kept and self.old[line] == self.new[self.kept[line]]:
            return self.new_starts[self.kept[line]] + at - self.starts[line]
        a, b, c, d = next(span for span in self.changes if line < span[1])
        at -= self.starts[a]
        for is_same, start, stop, new_start, new_stop in self._by_words(a, b, c, d):
            # An offset sticks to the word before it, unless it starts its line.
            if at < stop or (at == stop > start and at + self.starts[a] != self.starts[line]):
                place = new_start + at - start if is_same else new_stop if at > start else new_start
                return self.new_starts[c] + place
        return self.new_starts[c]

    def between_lines(self, at: int) -> int:
        """Map a line's start to just after the line before it, and any lines added to that."""
        line = bisect_right(self.starts, at) - 1
        before = line - 1
        while before >= 0 and not self.old[before].strip():
            before -= 1
        if before < 0:
            return 0
        if before in self.kept:
            place = self.kept[before] + 1
        else:
            place = bisect_right(self.new_starts, self.within_line(self.starts[before + 1] - 1))
        blanks = line - before - 1
        with suppress(IndexError):
            while blanks and self.new[place].strip() and self.new[place] not in self._old_lines:
                place += 1
            for _ in range(blanks):
                place += not self.new[place].strip()
        return self.new_starts[min(place, len(self.new))]

    def _compare(self, a: int, b: int, c: int, d: int) -> list[tuple[bool, int, int, int, int]]:
        old, new = (WORD.findall("".join(lines)) for lines in (self.old[a:b], self.new[c:d]))
        starts, new_starts = _starts(old), _starts(new)
        return [
            (tag == "equal", starts[i], starts[j], new_starts[k], new_starts[m])
            for tag, i, j, k, m in merging.opcodes(old, new)
        ]


def _moved_lines(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The old and new numbers of the lines that appear exactly once in each text."""
    was, now = Counter(old), Counter(new)
    places = {line: number for number, line in enumerate(new) if now[line] == 1}
    for number, line in enumerate(old):
        if was[line] == 1 and line in places and line:
            yield number, places[line]


def _starts(parts: list[str]) -> list[int]:
    return list(accumulate(map(len, parts), initial=0))
