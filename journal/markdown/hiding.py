"""Finding a text's asides: the comments, secrets, queries and front matter hidden from readers."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256

from journal.markdown import front_matter, hiding_marks
from journal.markdown.blocks import blocks
from journal.markdown.budget import Budget, TooIntricate

# Escapes and inline code, inside which nothing is hidden.
LITERAL = r"\\[^\n]|(?<!`)(?P<ticks>`{1,3}+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
MARK = re.compile(
    rf"{hiding_marks.BLOCK}|(?=[\\`%<{{\[>|])(?:(?P<literal>{LITERAL})"
    rf"|(?P<comment>{hiding_marks.COMMENT})|(?P<remark>{hiding_marks.REMARK})"
    rf"|(?P<html>{hiding_marks.ELEMENT})|(?P<spoiler>{hiding_marks.SPOILER})"
    r"|(?P<bars>\|\|))"
)
BARS = re.compile(hiding_marks.BARS)
LABEL = re.compile(r"\[([^\[\]\n]{1,200}+)\](?!:)")
DEFINITION = re.compile(
    r"(?m)^ {0,3}\[(?:(?P<footnote>\^[^\[\]\n]{1,200}+)\]:.*+"
    # A footnote goes on through its paragraph, and through those that are indented under it.
    r"(?>(?:\n(?! {0,3}\[[^\]\n]{1,200}+\]:)[ \t]*+\S.*+|\n\s*?\n(?: {4}|\t).*+)*)"
    r"|(?P<link>[^\[\]\n]{1,200}+)\]:.*+)"
)
QUOTED = 40  # Characters, to tell its writer which aside is meant.
BOXES = ("callout", "fenced", "admonition")
# From the line over a row of dashes to the next blank one, or a line that starts as a row does.
TABLE = re.compile(
    r"(?m)^(?:.*+\n(?=.*\|)(?=.*-)[ \t>|:-]++$(?>(?:\n[ \t>]*+\S.*+)*)|[ \t>]*+\|(?!\|).*+)"
)


@dataclass(frozen=True)
class Aside:
    """A comment, a secret, a query or front matter: what its writer keeps from readers."""

    start: int
    stop: int
    text: str
    is_front_matter: bool = False
    is_callout: bool = False  # Or another box, which the RM reads in place.
    closer: str = ""  # The missing closing mark, if it runs to the end of the text.
    is_query: bool = False  # A box in whose place readers get a table.

    @property
    def closed(self) -> str:
        """Its text with any missing closing mark, so that more text can follow it."""
        text = f"{self.text} {self.closer}" if self.closer else self.text
        return text.rstrip("\n") + "\n" if self.is_front_matter or self.is_callout else text

    @property
    def first_line(self) -> str:
        return self.text.strip().partition("\n")[0][:QUOTED]

    @property
    def mark(self) -> str:
        """An id made from its text, so it stays the same when the aside moves."""
        return sha256(self.closed.strip().encode()).hexdigest()[:16]

    @property
    def marks(self) -> set[str]:
        """Its `mark`, and the marks of the asides nested in it."""
        inside = self.text.lstrip()[1:]
        return {each.mark for each in (self, *asides(inside), *asides(inside, unveiled=True))}


def asides(text: str, *, unveiled: bool = False) -> tuple[Aside, ...]:
    """With `unveiled`, secret callouts and queries count as ordinary text, as for the RM."""
    every = _asides(text, False)
    return _asides(text, True) if unveiled and any(each.is_callout for each in every) else every


@lru_cache(maxsize=8)
def _asides(text: str, unveiled: bool) -> tuple[Aside, ...]:
    marked = [each for each in _Scan(text, unveiled) if isinstance(each, Aside)]
    if not (marked and "]:" in text):
        return tuple(marked)
    return tuple(sorted([*marked, *_definitions(text, marked)], key=lambda each: each.start))


def _definitions(text: str, marked: list[Aside]) -> Iterator[Aside]:
    """The footnotes of hidden text, and the addresses that only its links use.

    A footnote stays hidden though open text uses it too, since anyone can type `[^1]`.
    """
    hidden = {label.casefold() for each in marked for label in LABEL.findall(each.text)}
    starts, stops = [0, *(each.stop for each in marked)], [each.start for each in marked]
    gaps = list(zip(starts, [*stops, len(text)], strict=True))
    shown = {label.casefold() for gap in gaps for label in LABEL.findall(text, *gap)}
    for gap in gaps:
        for found in DEFINITION.finditer(text, *gap):
            label = (found["footnote"] or found["link"]).casefold()
            if label in hidden and (found["footnote"] or label not in shown):
                yield _whole(text, found.start(), hiding_marks.Reach(found.end()))


def literals(text: str) -> list[range]:
    """The spans of code and escapes, in which a mark would hide nothing."""
    return [each for each in _Scan(text, False) if isinstance(each, range)]


class _Scan:
    def __init__(self, text: str, unveiled: bool) -> None:
        self.text, self.unveiled = text, unveiled
        self.tables = [found.span() for found in TABLE.finditer(text)] if "||" in text else []

    def __iter__(self) -> Iterator[Aside | range]:
        text, position = self.text, 0
        for aside in self._at_the_top():
            yield aside
            position = aside.stop
        fences = _fences(text, position)
        while match := MARK.search(text, position):
            if (
                match["query"]
                and not self.unveiled
                and fences
                and fences[-1].start == match.start()
            ):
                fences.pop()
            if fences and fences[-1].start <= match.start():
                yield (fence := fences.pop())
                position = max(position, fence.stop)
            elif match["literal"]:
                yield range(*match.span())
                position = match.end()
            elif found := self._aside(match):
                yield found
                position = found.stop
                while fences and fences[-1].start < position:
                    if fences.pop().stop > position:
                        # The aside hid an opening fence, so the later fences are unreliable.
                        fences.clear()
            else:
                position = match.end()
        yield from reversed(fences)

    def _at_the_top(self) -> Iterator[Aside]:
        """The front matter, and any comments before it."""
        text, position = self.text, 0
        comments: list[Aside] = []
        while True:
            start = front_matter.start_of(text, position)
            if stop := front_matter.stop_of(text, position):
                yield from comments
                yield Aside(position, stop, text[position:stop], is_front_matter=True)
                position, comments = stop, []
            elif (match := MARK.match(text, start)) and match["comment"]:
                comments.append(_whole(text, start, hiding_marks.reach(match)))
                position = comments[-1].stop
            else:
                return

    def _aside(self, match: re.Match[str]) -> Aside | None:
        is_box = match.lastgroup in BOXES
        if (is_box and self.unveiled) or not (reach := self._reach(match)):
            return None
        is_query = bool(match["query"])
        if not is_query and match.lastgroup not in ("comment", "remark", "html"):
            reach = self._outlasted(match, reach)
        if is_box:
            text = self.text[match.start() : reach.stop]
            return Aside(
                match.start(),
                reach.stop,
                text,
                is_callout=True,
                closer=reach.closer,
                is_query=is_query,
            )
        return _whole(self.text, match.start(), reach)

    def _reach(self, match: re.Match[str]) -> hiding_marks.Reach | None:
        if not match["bars"]:
            return None if match["literal"] else hiding_marks.reach(match)
        start = match.start()
        table = bisect_right(self.tables, (start, len(self.text)))
        if table and start < self.tables[table - 1][1]:
            found = hiding_marks.BARS_IN_TABLE.match(self.text, start)
        else:
            # A stray pair does not reach into the next table.
            limit = self.tables[table][0] if table < len(self.tables) else len(self.text)
            found = BARS.match(self.text, start, limit)
        return found and hiding_marks.Reach(found.end())

    def _outlasted(self, opening: re.Match[str], reach: hiding_marks.Reach) -> hiding_marks.Reach:
        """Extend an aside to cover any nested aside that ends after it."""
        stop, closer = reach
        is_box = opening.lastgroup in BOXES
        position = measured = opening.end() if is_box else opening.start() + 2
        while (inner := MARK.search(self.text, position)) and inner.start() < stop:
            position = inner.end()
            if inner.lastgroup in ("spoiler", "bars"):
                position = inner.start() + 2
            elif inner.lastgroup in BOXES and (inner.start() < measured or _nests(opening, inner)):
                continue
            elif further := self._reach(inner):
                if inner.lastgroup in BOXES:
                    measured = further.stop
                else:
                    position = further.stop
                stop, closer = max(stop, further.stop), further.closer + closer
        return hiding_marks.Reach(stop, closer)


def _nests(outer: re.Match[str], inner: re.Match[str]) -> bool:
    """Whether both are fences of one character, whose nesting `hiding_marks` already counts."""
    return bool(outer["fence"] and inner["fence"] and outer["fence"][0] == inner["fence"][0])


def _whole(text: str, start: int, reach: hiding_marks.Reach) -> Aside:
    """An aside on its own lines includes the last newline, or it would split a list or table."""
    stop = reach.stop
    if (start == 0 or text[start - 1] == "\n") and text.startswith("\n", stop):
        stop += 1
    return Aside(start, stop, text[start:stop], closer=reach.closer)


def _fences(text: str, start: int) -> list[range]:
    """The spans of fenced code from `start` on, last first."""
    if "```" not in text and "~~~" not in text:
        return []
    try:
        found = blocks(text[start:], {"budget": Budget()})
    except TooIntricate:
        return []
    code = (each for each in reversed(found) if each.token.type == "fence")
    return [range(start + each.start, start + each.stop) for each in code]
