"""Finds a message's links, mentions and rolls when it is sent, so that they are stored by key."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple, Protocol, cast

from django.conf import settings
from django.utils.module_loading import import_string

from campaigns.log.events import Span
from campaigns.models import Member
from campaigns.viewer import Viewer
from play.chat.slash_commands import REFEREE, meant_by, people
from rules.names import fold
from rules.notation.detection import brackets
from rules.notation.parser import parse

EVERYONE = {"all", "everyone", "here"}
MENTION = re.compile(r"(?<![\w@/])@(?=\w)")
WORD = re.compile(r"\w+")
LONGEST_NAME = 80


class LinkTarget(NamedTuple):
    url: str
    dialog: str = ""  # The URL that shows it in a dialog, if there is one.


class Linker(Protocol):
    def read(self, viewer: Viewer, links: list[str]) -> list[tuple[str, str]]:
        """For each [[link]], the text to show, and its target if it has one."""

    def follow(self, viewer: Viewer, links: list[tuple[str, str]]) -> list[LinkTarget | None]:
        """Where each link leads, given its text and its target.

        A hidden target gives None, just as a missing one does.
        """


def linker() -> Linker:
    """The class is named in a setting, since this app may not import the journal."""
    return cast(Linker, import_string(settings.CHAT_LINKER)())


class Marked(NamedTuple):
    text: str  # As readers see it, with each link replaced by its text.
    spans: tuple[Span, ...]
    hails: set[str]  # The keys of the members who are mentioned.


def mark(
    viewer: Viewer, typed: str, totals: Iterable[str] = (), held: Mapping[str, str] | None = None
) -> Marked:
    """`totals` are the rolls' results, in order. `held` maps links' text to targets to keep."""
    # The words to show in place of each span of what was typed.
    found = dict([*_links(viewer, typed, held or {}), *_rolls(typed, list(totals))])
    hails: set[str] = set()
    for start, stop, members in _mentions(viewer, typed):
        if not any(start < other.stop and other.start < stop for other in found):
            found[Span(start, stop, "mention")] = typed[start:stop]
            hails.update(member.key for member in members)
    text, spans, reached = "", [], 0
    for span, words in sorted(found.items(), key=lambda each: each[0].start):
        text += typed[reached : span.start]
        spans.append(Span(len(text), len(text) + len(words), span.kind, span.target))
        text, reached = text + words, span.stop
    return Marked(text + typed[reached:], tuple(spans), hails)


def as_typed(text: str, spans: Iterable[Span]) -> str:
    """The text with its links in brackets again, for editing."""
    for span in reversed([each for each in spans if each.kind == "link"]):
        text = f"{text[: span.start]}[[{text[span.start : span.stop]}]]{text[span.stop :]}"
    return text


def _links(viewer: Viewer, typed: str, held: Mapping[str, str]) -> Iterator[tuple[Span, str]]:
    places = [(start, stop) for start, stop, rolled in brackets(typed) if not rolled]
    links = [typed[start + 2 : stop - 2] for start, stop in places]
    read = linker().read(viewer, links) if links else []
    for place, link, (words, target) in zip(places, links, read, strict=True):
        if words:
            yield Span(*place, "link", held.get(link) or target), words


def _rolls(typed: str, totals: list[str]) -> Iterator[tuple[Span, str]]:
    for start, stop, rolled in brackets(typed):
        if rolled and totals:
            throws = len(parse(typed[start + 2 : stop - 2]).throws)
            yield Span(start, stop, "roll"), ", ".join(totals[:throws])
            del totals[:throws]


def _mentions(viewer: Viewer, typed: str) -> Iterator[tuple[int, int, set[Member]]]:
    """The longest name after each @. A name that fits two people mentions both."""
    starts = [found.start() for found in MENTION.finditer(typed)]
    names = people(viewer) if starts else []
    members = {member for _, member in names}
    names += [(word, member) for word in REFEREE for member in members if member.is_rm]
    names += [(word, member) for word in EVERYONE for member in members]
    for start, limit in zip(starts, [*starts[1:], len(typed)], strict=False):
        words = WORD.finditer(typed, start, min(limit, start + 1 + LONGEST_NAME))
        for stop in reversed([word.end() for word in words]):
            if meant := meant_by(fold(typed[start + 1 : stop]), names):
                yield start, stop, meant
                break
