"""Checking an edit, and merging it with whatever was saved after its editor was opened."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from campaigns.refusals import Conflict, Unsaved
from common import merging
from common.forms import changed_meanwhile
from journal.links import Links
from journal.markdown import hiding, source
from journal.markdown.budget import TooIntricate
from journal.markdown.digest import digest
from journal.markdown.hiding import Aside
from journal.models.page import TEXT_LENGTH
from rules.refusal import Refusal

MAX_LINES = 10_000


def insist_fits(text: str, length: int = TEXT_LENGTH) -> None:
    if len(text) > length or text.count("\n") >= MAX_LINES:
        raise Refusal(
            f"That is over {length:,} characters or {MAX_LINES:,} lines. "
            "Move part of it to another page."
        )
    if not digest(text).whole:
        raise TooIntricate
    merging.insist_settled(text)


def changes(
    seen: Mapping[str, Any],
    typed: Mapping[str, Any],
    stored: Mapping[str, Any],
    links: Mapping[str, Links],
    length: int = TEXT_LENGTH,
) -> dict[str, Any]:
    """The new values of the `stored` fields. Those with `links` are Markdown, merged by line."""
    changed, unsaved = {}, {}
    for name, now in stored.items():
        was, mine = seen[name], typed[name]
        if name in links and mine != was:
            insist_fits(mine, length)
            was, mine = _after_renames(links[name], was, mine, now)
        if mine in (was, now):
            continue
        if name in links:
            mine, fault = _merged(was, mine, now, length)
        else:
            fault = "" if was == now else changed_meanwhile(now)
        if fault:
            unsaved[name] = Unsaved(fault, mine, now)
        changed[name] = mine
    if unsaved:
        raise Conflict(unsaved)
    return changed


def _after_renames(links: Links, seen: str, typed: str, stored: str) -> tuple[str, str]:
    """Respell the editor's links to things that were renamed after the editor was opened."""
    if len(seen) > TEXT_LENGTH or "\0" in seen or not (stale := _names(seen) - _names(stored)):
        return seen, typed
    return links.respelled(seen, stale), links.respelled(typed, stale)


def _merged(seen: str, typed: str, stored: str, length: int) -> tuple[str, str]:
    """The text, and the reason if it cannot be saved."""
    if seen != stored:
        merged = merging.merge("\n".join(seen.split("\n")[:MAX_LINES]), typed, stored)
        if merged.clashed:
            return merged.marked(), merging.CLASHED
        try:
            insist_fits(typed := merged.mine.strip(), length)
        except Refusal as refusal:
            return typed, str(refusal)
    if aside := _swallowing(stored, typed):
        return typed, (
            f"The mark at “{aside.first_line}” is not closed, so it would hide what "
            "follows from the other readers. Close it, or put a \\ before it to show it."
        )
    return typed, ""


def _swallowing(old: str, new: str) -> Aside | None:
    """The aside through which a new, unclosed mark would hide words that are now public.

    It need not be the last aside, since a stray mark pairs with the next comment's mark.
    """
    was, now = hiding.asides(old), hiding.asides(new)
    if not (now and now[-1].closer):
        return None
    lost = _words(source.public(old)) - _words(source.public(new))
    lost &= _words(*(each.text for each in now)) - _words(*(each.text for each in was))
    marks = {aside.mark for aside in was}
    added = (each for each in now if each.mark not in marks)
    return next((each for each in added if lost.keys() & _words(each.text)), None)


def _words(*texts: str) -> Counter[str]:
    return Counter(word for text in texts for word in re.findall(r"\w+", text))


def _names(text: str) -> set[str]:
    return {reference.name for reference in source.references(text, unveiled=True)}
