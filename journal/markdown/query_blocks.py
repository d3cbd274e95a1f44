"""Keeping the text of queries out of a parsed document, with a stand-in where each one was."""

import re
from collections.abc import Iterable, Sequence

from markdown_it.token import Token

from journal.markdown.hiding import Aside
from journal.markdown.splicing import Splice

FENCE = re.compile(r"[`~]")
STAND_IN = re.compile(r"dataview (\d{1,9})")


def stand_in(query: Aside, number: int) -> Splice:
    """An empty block of code, in the same list or quotation."""
    first = _margin(query)
    second = re.sub(r"[^>\s]", " ", first)
    return Splice(query.start, query.stop, f"{first}```dataview {number}\n{second}```\n")


def attach(tokens: Iterable[Token], queries: Sequence[Aside]) -> None:
    """Give each stand-in its query, in `meta`, where nothing that collects words looks."""
    for token in tokens:
        found = STAND_IN.fullmatch(token.info) if token.type == "fence" else None
        if found and int(found[1]) < len(queries):
            token.meta["query"] = queries[int(found[1])]


def as_code(query: Aside) -> Token:
    """The block as it was typed."""
    opening, *lines = query.closed.removesuffix("\n").split("\n")
    width = len(_margin(query))
    margin = re.compile(rf"^[ \t>]{{0,{width}}}")
    content = "".join(f"{margin.sub('', line)}\n" for line in lines[:-1])
    return Token("fence", "code", 0, info=opening[width:].lstrip("`~"), content=content)


def _margin(query: Aside) -> str:
    return FENCE.split(query.text, maxsplit=1)[0]
