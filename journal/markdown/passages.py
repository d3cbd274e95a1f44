"""What can be read aloud: a paragraph, or a whole quotation or callout."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from markdown_it.token import Token

from journal.markdown.document import Document
from journal.markdown.plugins import block_at
from journal.markdown.tables import mark_of

TELLING = {"paragraph_open", "heading_open", "th_open", "td_open"}


class Passage(NamedTuple):
    start: int
    stop: int
    mark: str
    paragraphs: list[str]


def passages(document: Document, tokens: list[Token]) -> Iterator[Passage]:
    """A callout's title is a note for the RM, so it is left out. Secrets are never passages."""
    for index, token in enumerate(tokens):
        if token.level == 0 and token.type in ("paragraph_open", "blockquote_open"):
            block = block_at(tokens, index)
            if any("veiled" in each.meta for each in block):
                continue
            if paragraphs := [words for each in told(block) if (words := document.words([each]))]:
                yield Passage(index, index + len(block), mark_of(document, block), paragraphs)


def told(block: list[Token]) -> Iterator[Token]:
    return (each for was, each in pairwise(block) if was.type in TELLING)
