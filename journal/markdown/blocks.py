"""Finding the offsets of a text's blocks, without parsing their inline content."""

from itertools import accumulate
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from journal.markdown.budget import metered
from journal.markdown.containers import containers

MAX_NESTING = 40


class Block(NamedTuple):
    start: int  # Of its first line.
    stop: int
    token: Token


def blocks(text: str, env: dict[str, Any]) -> list[Block]:
    """Raises `TooIntricate`. `env` has the `budget`, and is given the links' definitions."""
    lines = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    return [
        Block(lines[token.map[0]], min(lines[token.map[1]], len(text)), token)
        for token in parser.parse(text, env)
        if token.map
    ]


class AsTyped(MarkdownIt):
    """A parser whose output is never rendered, so it accepts any URL unchanged."""

    def normalizeLink(self, url: str) -> str:  # noqa: N802
        return url

    def validateLink(self, url: str) -> bool:  # noqa: N802
        return True


parser = AsTyped(
    "commonmark", {"html": False, "maxNesting": MAX_NESTING, "inline_definitions": True}
)
parser.enable("table").use(footnote_plugin, move_to_end=False).use(containers).use(metered)
parser.disable(["inline", "normalize"])
