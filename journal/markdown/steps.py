"""The steps of task lists."""

import re
from collections.abc import Iterator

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
    line = sum(len(each) + 1 for each in document.bare.split("\n")[: lines[0]])
    box = BOX.search(document.bare, line)
    assert box is not None
    at = document.in_source(box.start() + 1)
    return f"{text[:at]}{'x' if done else ' '}{text[at + 1 :]}"
