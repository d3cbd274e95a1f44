"""Where a text's links and asides are. Reading, editing and exporting all start from this."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from transfer.upgrades.pages_v2 import veils
from transfer.upgrades.pages_v2.budget import Budget, TooIntricate, metered
from transfer.upgrades.pages_v2.references import INLINE, WIKI, Reference

MAX_NESTING = 40
# A rule of three dashes over a paragraph is no front matter, so the first line must be a field.
FRONT_MATTER = re.compile(
    r"\ufeff?(?P<rule>---|\+\+\+)[ \t]*+\n"
    r"(?=(?>(?:[ \t]*+(?:#.*+)?\n)*)(?:[^\s:=][^\n:=]{0,80}+[:=]|(?P=rule)))"
    r"(?s:.*?)^(?:(?P=rule)|\.\.\.)[ \t]*+(?:\n|\Z)",
    re.MULTILINE,
)
PIECE = re.compile(
    r"(?P<skipped>\\[^\n]|(?<!`)(?P<ticks>`{1,3}+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<comment>%%(?s:.*?)(?:%%|\Z)|<!--(?s:.*?)(?:-->|\Z)|\{>>(?s:.*?)(?:<<\}|\Z)"
    # A link's definition that leads nowhere: `[//]: # (a comment)`.
    r"|(?m:^)\[(?://|(?i:comment))\]:[ \t]*+(?:(?:#|<>)[ \t]*+\([^()]*+\))?[^\n]*+"
    r"|\[[^\[\]\n]{1,200}+\]:[ \t]*+(?:#|<>)(?!\S)[ \t]*+(?:\([^()]*+\)[^\n]*+|[^\n]*+))"
    rf"|(?P<callout>{veils.CALLOUT})|(?P<section>{veils.SECTION})|{WIKI}|{INLINE}"
)
CLOSERS = {"%%": "%%", "<!--": "-->", "{>>": "<<}"}
OPENER = re.compile("|".join([*map(re.escape, CLOSERS), veils.SECTION]))


@dataclass(frozen=True)
class Aside:
    """A comment, a secret or front matter: what its writer keeps from the page's readers."""

    start: int
    stop: int
    text: str
    is_front_matter: bool = False
    is_callout: bool = False
    closer: str = ""  # What it lacks, if it runs to the end of the text.


Piece = Reference | Aside


def pieces(text: str) -> Iterator[Piece]:
    position = 0
    while front := FRONT_MATTER.match(text, position):
        yield Aside(*front.span(), front[0], is_front_matter=True)
        position = front.end()
    blocks = _code_blocks(text, position)
    while match := PIECE.search(text, position):
        while blocks and blocks[-1][1] <= match.start():
            blocks.pop()
        start, stop, fenced = blocks[-1] if blocks else (len(text), len(text), False)
        in_code, position = start <= match.start(), match.end()
        if in_code and fenced:
            position = stop
        elif match["comment"] or match["callout"] or match["section"]:
            yield (aside := _aside(match))
            position = aside.stop
            if any(fenced and position < stop for _, stop, fenced in _begun(blocks, position)):
                # It hid a fence, so what seemed to be code after it may not be.
                blocks.clear()
        elif not match["skipped"]:
            reference = Reference.found(match)
            if in_code or not reference or OPENER.search(match[0]):
                position = match.start() + 1
            else:
                yield reference


def references(text: str) -> list[Reference]:
    return [piece for piece in pieces(text) if isinstance(piece, Reference)]


def spliced(text: str, replacements: Iterable[tuple[Piece, str]]) -> str:
    parts, done = [], 0
    for piece, new in replacements:
        parts += [text[done : piece.start], new]
        done = piece.stop
    return "".join([*parts, text[done:]])


def _aside(match: re.Match[str]) -> Aside:
    """One on lines of its own takes their end too, or it would leave a gap in a list or table."""
    text, start, (stop, closer) = match.string, match.start(), _end(match)
    if match["callout"]:
        # A comment that opens in it may outlast it.
        end, position = stop, match.end()
        while (inner := PIECE.search(text, position)) and inner.start() < end:
            position = inner.end()
            if inner["comment"] or inner["section"]:
                position, lacking = _end(inner)
                stop, closer = max(stop, position), lacking
        return Aside(start, stop, text[start:stop], is_callout=True, closer=closer)
    if (start == 0 or text[start - 1] == "\n") and text.startswith("\n", stop):
        stop += 1
    return Aside(start, stop, text[start:stop], closer=closer)


def _end(match: re.Match[str]) -> tuple[int, str]:
    """Where the aside that opens there stops, and what would close it if nothing does."""
    if match["callout"]:
        return veils.callout_stop(match), ""
    if match["section"]:
        stop = veils.section_stop(match)
        return (stop, "") if stop else (len(match.string), f"</{match['element']}>")
    opener = next((each for each in CLOSERS if match[0].startswith(each)), "")
    is_open = opener and CLOSERS[opener] not in match[0][len(opener) :]
    return match.end(), CLOSERS[opener] if is_open else ""


def _begun(blocks: list[tuple[int, int, bool]], position: int) -> Iterator[tuple[int, int, bool]]:
    for block in reversed(blocks):
        if block[0] >= position:
            return
        yield block


def _code_blocks(text: str, start: int) -> list[tuple[int, int, bool]]:
    """Each one's start, its stop and whether it is fenced, last first."""
    if not any(sign in text for sign in ("```", "~~~", "    ", "\t")):
        return []
    try:
        tokens = _blocks.parse(text[start:], {"budget": Budget()})
    except TooIntricate:
        return []
    lines = list(accumulate((len(line) + 1 for line in text[start:].split("\n")), initial=start))
    return [
        (lines[token.map[0]], lines[token.map[1]], token.type == "fence")
        for token in reversed(tokens)
        if token.map and token.type in ("fence", "code_block")
    ]


_blocks = MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
_blocks.use(footnote_plugin, move_to_end=False).use(metered).disable(["inline", "normalize"])
