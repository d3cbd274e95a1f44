"""A game night's recap: the draft from the public log, and each player's own summary."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import Q

from campaigns.log.cards import Card, cards
from campaigns.log.events import AMENDMENTS, EntryKind, FightBegan, FightEnded, Passage, Shown
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from characters.models import Character
from journal.links import Links
from journal.markdown import source
from journal.markdown.references import LINK
from journal.markup import literal
from journal.models import Page
from nights.models import Night
from play.combat.summary import fates
from rules.names import fold
from rules.report import EVERYONE, Line, Roll
from rules.words import count, listed, percent

LONG_SHOT, SURE_THING = 0.25, 0.85
NOTABLE_ROLLS = 3
MOST_LISTED = 40
LIST_MARKER = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")


class Personal(NamedTuple):
    lines: list[str]
    cards: list[Card]  # Whispers, gifts and handouts, oldest first.


def draft(night: Night) -> str:
    """Markdown, from only what a player with no character could read."""
    campaign = night.campaign
    public = campaign.entries.filter(night.span, audience=Audience.PUBLIC)
    kinds = dict(
        campaign.characters.exclude(kind=Character.Kind.CREATURE).values_list("key", "kind")
    )
    party = {key for key, kind in kinds.items() if kind == Character.Kind.PLAYER}
    fought, levels, deaths, comings, shown = [], [], [], [], []
    rolls: list[Roll] = []
    for entry in public.counted().iterator(200):
        report = entry.amounts_to.as_seen_with(())
        lines = [part for part in report.parts if isinstance(part, Line)]
        match entry.happened:
            case FightBegan() | FightEnded():
                fought.append(entry.happened)
                continue  # A summary repeats the levels that were gained in its fight.
            case Passage(to="active" | "retired"):
                comings.append(report.title)
            case Shown(page=key):
                shown.append(key)
        levels += [line.text for line in lines if line.topic == "level"]
        # A creature's death is told with its fight.
        deaths += [line.text for line in lines if line.topic == "death" and line.about in kinds]
        if not (entry.amounts_to.ruled or entry.amounts_to.ruled_for):
            rolls += [roll for roll in report.rolls if roll.character in party]
    readable = campaign.pages.filter(key__in=shown, audience=Audience.PUBLIC)
    titles = dict(readable.values_list("key", "title"))
    sections: dict[str, Iterable[str]] = {
        "The party": map(literal, comings),
        "Fights": map(literal, _fights(fought)),
        "Deaths": map(literal, deaths),
        "Levels": map(literal, dict.fromkeys(levels)),
        "Notable rolls": map(literal, _notable(rolls)),
        "Shown": (_link(titles[key]) for key in dict.fromkeys(shown) if key in titles),
    }
    lists = {title: list(lines)[:MOST_LISTED] for title, lines in sections.items()}
    return "\n\n".join(
        "\n- ".join([f"## {title}", *lines]) for title, lines in lists.items() if lines
    )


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


def _link(title: str) -> str:
    return f"[[{title}]]" if LINK.fullmatch(f"[[{title}]]") else literal(title)


def _fights(events: list[FightBegan | FightEnded]) -> Iterator[str]:
    foes = ""
    for event in events:
        if isinstance(event, FightEnded):
            told = (line.text for line in fates(event) if line.seen_by == EVERYONE)
            yield " ".join([foes or "A fight.", f"It took {count(event.rounds, 'round')}.", *told])
            foes = ""
        elif event.foes:
            if foes:
                yield f"{foes} It is not over."
            foes = f"Against {listed(foe.name for foe in event.foes)}."
    if foes:
        yield f"{foes} It is not over."


def _notable(rolls: list[Roll]) -> Iterator[str]:
    odds = sorted(
        ((r.chance, r) for r in rolls if r.chance and r.passed is not None), key=lambda o: o[0]
    )
    lucky = [(chance, roll) for chance, roll in odds if roll.passed and chance <= LONG_SHOT]
    unlucky = [(c, roll) for c, roll in reversed(odds) if not roll.passed and c >= SURE_THING]
    for chance, roll in lucky[:NOTABLE_ROLLS]:
        yield f"{roll.name} succeeded at {roll.subject} with a chance of only {percent(chance)}."
    for chance, roll in unlucky[:NOTABLE_ROLLS]:
        yield f"{roll.name} failed at {roll.subject} despite a chance of {percent(chance)}."
