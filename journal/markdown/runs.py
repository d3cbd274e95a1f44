"""Inline tokens as one string, so that a phrase can be found across bold, italics and so on."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate

from markdown_it.token import Token

from journal.markdown.dice import request_of

OPAQUE = "\ufffc"  # Stands for a link, a picture or code, whose words are not the sentence's.
# As Obsidian's Dice Roller has it: `dice: 2d6|form`.
IN_CODE = re.compile(r"(?:dice(?:-mod|[-+])?: *+)?([^|]{1,200}+)(?:\|.*)?")
UNDERLINE = re.compile(r"(?i)</?u>")

Change = tuple[int, int, Token]  # What takes the place of the text between two offsets.


def dice_in_code(token: Token) -> str:
    found = IN_CODE.fullmatch(token.content) if token.type == "code_inline" else None
    return found[1].strip() if found and request_of(found[1]) else ""


class Run:
    def __init__(self, tokens: Iterable[Token]) -> None:
        self.tokens = list(tokens)
        self._pieces = list(self._read())
        self.text = "".join(self._pieces)

    def placed(self) -> Iterator[tuple[int, Token]]:
        """Each token, with its offset in `text`."""
        return zip(accumulate(map(len, self._pieces), initial=0), self.tokens, strict=False)

    def changed(self, changes: Iterable[Change]) -> Iterator[Token]:
        """The tokens after these changes, which must not overlap. Formatting stays balanced."""
        waiting, done = sorted(changes, key=lambda change: -change[0]), 0
        for (at, token), piece in zip(self.placed(), self._pieces, strict=True):
            end = at + len(piece)
            if not piece or (done <= at and not (waiting and waiting[-1][0] < end)):
                yield token
                continue
            while waiting and waiting[-1][0] < end:
                start, stop, new = waiting.pop()
                yield from (text(self.text[max(at, done) : start]), new)
                done = stop
            yield text(self.text[max(at, done) : end])

    def _read(self) -> Iterator[str]:
        in_link = False
        for token in self.tokens:
            in_link = (in_link or token.type == "link_open") and token.type != "link_close"
            if token.nesting or token.type == "footnote_ref" or _is_underline(token):
                yield ""
            elif in_link:
                yield OPAQUE
            elif token.type == "text":
                yield token.content
            elif token.type in ("softbreak", "hardbreak", "html_inline"):
                yield OPAQUE if token.content.lower().startswith("<su") else "\n"
            else:
                yield dice_in_code(token) or OPAQUE


def text(words: str) -> Token:
    return Token("text", "", 0, content=words)


def _is_underline(token: Token) -> bool:
    return token.type == "html_inline" and bool(UNDERLINE.fullmatch(token.content))
