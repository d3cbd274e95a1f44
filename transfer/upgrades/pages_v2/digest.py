"""What is kept of a text beside its source, so that lists and searches need not parse it."""

import re
from dataclasses import dataclass

from django.utils.text import Truncator

from transfer.upgrades.pages_v2.document import Document
from transfer.upgrades.pages_v2.names import fold

OPENING = 220
MOST_NAMES, LONGEST_NAME = 100, 100
FENCE = re.compile(r"%%|<!--|-->|\{>>|<<\}|^(?:---|\+\+\+|:::|>)", re.MULTILINE)


@dataclass(frozen=True)
class Digest:
    words: str
    opening: str
    asides: str
    tags: list[str]
    aliases: list[str]
    steps: tuple[int, int]  # Ticked, of all.


def digest(text: str) -> Digest:
    document = Document(text)
    ticks = [token.meta["checked"] for token in document.tokens if "checked" in token.meta]
    return Digest(
        document.in_one_line(document.tokens),
        Truncator(document.prose()[: 2 * OPENING]).chars(OPENING),
        " ".join(FENCE.sub(" ", "\n".join(aside.text for aside in document.asides)).split()),
        _names(document.tags()),
        _names(document.aliases()),
        (sum(ticks), len(ticks)),
    )


def _names(typed: list[str]) -> list[str]:
    names = dict.fromkeys(fold(name)[:LONGEST_NAME] for name in typed)
    return [name for name in names if name][:MOST_NAMES]
