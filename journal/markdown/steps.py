"""The steps of task lists."""

import re
from collections.abc import Iterator
from itertools import accumulate

from markdown_it.token import Token

from journal.markdown.document import Document
from journal.markdown.parsing import parsed
from rules.refusal import Refusal

BOX = re.compile(r"\[.\][ \t]")
NAMING = 60  # Characters of a step's text that are compared, to notice that it was edited.


def steps(document: Document, length: int = NAMING) -> Iterator[tuple[Token, str]]:
    """Each step's list item and first words."""
    for index, token in enumerate(document.tokens):
        if "checked" in token.meta:
            yield token, document.words(document.tokens[index + 2 : index + 3])[:length].strip()


def ticked(text: str, number: int, words: str, *, done: bool, unveiled: bool = False) -> str:
    document = parsed(text, unveiled=unveiled)
    found = list(steps(document))[number : number + 1]
    if not (found and (lines := found[0][0].map) and found[0][1] == words):
        raise Refusal("Someone has changed these steps. Load the page again.")
    return _marked(text, document, [lines[0]], "x" if done else " ")


def unticked(text: str) -> str:
    """With none of its steps done."""
    if "[x]" not in text.lower():
        return text
    document = parsed(text, unveiled=True)
    return _marked(text, document, [item.map[0] for item, _ in steps(document) if item.map], " ")


def _marked(text: str, document: Document, lines: list[int], mark: str) -> str:
    """With this mark in the box of the step that starts on each of these lines."""
    starts = [0, *accumulate(len(each) + 1 for each in document.bare.split("\n"))]
    letters = list(text)
    for line in lines:
        box = BOX.search(document.bare, starts[line])
        assert box is not None
        letters[document.in_source(box.start() + 1)] = mark
    return "".join(letters)
