"""A game night's recap as each player reads it, and their own summary."""

import re
from collections import Counter
from typing import NamedTuple

from django.db.models import Q

from campaigns.log.cards import Card, cards
from campaigns.log.events import AMENDMENTS, EntryKind, Shown
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from journal.links import Links
from journal.markdown import source
from journal.models import Page
from nights.models import Night
from rules.names import fold
from rules.report import Line
from rules.words import count

LIST_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


class Personal(NamedTuple):
    lines: list[str]
    cards: list[Card]  # Whispers, gifts and handouts, oldest first.


def as_read_by(viewer: Viewer, night: Night) -> str:
    """The recap, without list items that only link to a handout hidden from the viewer."""
    lists_links = any(_list_item(line).startswith("[[") for line in night.recap.split("\n"))
    if viewer.is_rm or not lists_links or not (hidden := _hidden_handouts(viewer, night)):
        return night.recap
    ids = {f"page:{key}" for key in hidden.values()}
    names = {fold(entry.report.title) for entry in hidden}
    names |= {name for name, to in Links(viewer, night.key).held.items() if to in ids}
    links = (each for each in source.references(night.recap) if each.name in names)
    dropped = {night.recap[link.start : link.stop] for link in links}
    blocks = []
    for block in night.recap.split("\n\n"):
        lines = block.split("\n")
        kept = [line for line in lines if _list_item(line) not in dropped]
        if kept == lines or not all(line.startswith("#") for line in kept):
            blocks.append("\n".join(kept))
    return "\n\n".join(blocks)


def personal(viewer: Viewer, night: Night) -> Personal:
    """What the recap cannot hold, because it is this player's alone."""
    entries, keys = Entry.objects.visible_to(viewer).filter(night.span), sorted(viewer.keys)
    rolled: Counter[str] = Counter()
    xp: Counter[str] = Counter()
    levels = []
    for entry in entries.filter(cast__overlap=keys).counted().iterator(200):
        report = viewer.seeing(entry.amounts_to, entry.number)
        rolled.update(roll.character for roll in report.rolls)
        for award in report.awards:
            xp[award.character] += max(0, award.amount)  # Less than 0 is XP spent.
        own = (part for part in report.parts if isinstance(part, Line) and part.seen_by in keys)
        levels += [line.text for line in own if line.topic == "level"]
    lines = [
        f"{character.name} made {count(rolled[character.key], 'roll')}"
        + (f" and earned {xp[character.key]} XP." if xp[character.key] else ".")
        for character in viewer.campaign.characters.filter(key__in=keys)
        if rolled[character.key] or xp[character.key]
    ]
    theirs = (
        Q(kind=EntryKind.HANDOUT)
        | Q(kind=EntryKind.GIFT, cast__overlap=keys)
        | (Q(audience=Audience.PRIVATE) & ~Q(author=viewer.member))
    )
    told = entries.standing().filter(theirs).exclude(kind__in=AMENDMENTS).select_related("author")
    told = told.exclude(pk__in=[entry.pk for entry in _hidden_handouts(viewer, night)])
    told = told.defer("changes").order_by("number")
    return Personal([*lines, *dict.fromkeys(levels)], cards(viewer, list(told)))


def _hidden_handouts(viewer: Viewer, night: Night) -> dict[Entry, str]:
    """The night's handouts that the viewer cannot now read, each with its page's key."""
    entries = night.campaign.entries.filter(night.span, kind=EntryKind.HANDOUT)
    shown = {each: each.happened.page for each in entries if isinstance(each.happened, Shown)}
    readable = Page.objects.visible_to(viewer).filter(key__in=shown.values())
    keys = set(readable.values_list("key", flat=True))
    return {entry: key for entry, key in shown.items() if key not in keys}


def _list_item(line: str) -> str:
    return line[found.end() :].strip() if (found := LIST_MARKER.match(line)) else ""
