"""A summary of a parsed text, which is stored so that lists and searches need not parse it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from django.utils.text import Truncator

from journal.markdown import front_matter
from journal.markdown.document import walk
from journal.markdown.hiding import Aside
from journal.markdown.parsing import parsed
from journal.markdown.steps import steps
from rules.names import fold

OPENING, LONGEST_STEP = 220, 300
MOST_NAMES, LONGEST_NAME = 100, 100
FENCE = re.compile(r"%%|<!--|-->|\{>>|<<\}|^(?:---|\+\+\+|:::|>)", re.MULTILINE)


@dataclass(frozen=True)
class Digest:
    whole: bool
    words: str
    opening: str
    asides: str
    tags: list[str]
    front_matter: tuple[Aside, ...]
    named_steps: tuple[
        tuple[str, bool], ...
    ]  # The words of each that is not cancelled, and if done.

    @property
    def steps(self) -> tuple[int, int]:
        """Done and total."""
        return sum(is_done for _, is_done in self.named_steps), len(self.named_steps)


# Cached, since a text is checked before the campaign's lock is taken and again under it.
@lru_cache(maxsize=16)
def digest(text: str) -> Digest:
    document = parsed(text)
    ticks = steps(document, LONGEST_STEP)
    hidden = "\n".join(aside.text for aside in (*document.asides, *document.queries))
    return Digest(
        document.whole,
        document.in_one_line(document.tokens),
        Truncator(document.prose()[: 2 * OPENING]).chars(OPENING),
        " ".join(FENCE.sub(" ", hidden).split()),
        _names(token.content for token in walk(document.tokens) if token.type == "tag"),
        tuple(aside for aside in document.asides if aside.is_front_matter),
        tuple((words, item.meta["checked"]) for item, words in ticks if not item.meta["cancelled"]),
    )


def tags_in(fronts: Iterable[Aside]) -> list[str]:
    entries = (entry for aside in fronts for entry in front_matter.values(aside.text, "tags?"))
    return _names(tag for entry in entries for tag in re.split(r"[\s,#]+", entry))


def aliases_in(fronts: Iterable[Aside]) -> list[str]:
    return _names(
        name for each in fronts for name in front_matter.values(each.text, "alias|aliases")
    )


def _names(typed: Iterable[str]) -> list[str]:
    names = dict.fromkeys(fold(name)[:LONGEST_NAME] for name in typed)
    return [name for name in names if name][:MOST_NAMES]
