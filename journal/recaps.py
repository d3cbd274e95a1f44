"""What a game night came to: for everyone, from the public log, and for one player."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import Q

from campaigns.cards import HANDOUT, Card
from campaigns.history import page_of
from campaigns.models import Audience, Entry, Sequel
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer
from characters import lifecycle
from characters.models import Character
from journal.links import LINK
from journal.markup import literal
from journal.models import Night
from play import fights
from rules.report import Line, Report, Roll
from rules.words import count, percent

LONG_SHOT, SURE_THING = 0.25, 0.85
NOTABLE_ROLLS = 3
MOST_LISTED = 40


class Personal(NamedTuple):
    lines: list[str]
    cards: list[Card]  # Whispers, gifts and handouts, oldest first.


def draft(night: Night) -> str:
    """Markdown, from only what a player with no character could read."""
    campaign = night.campaign
    public = campaign.entries.filter(night.span, audience=Audience.PUBLIC)
    ruled = set(public.filter(kind=Sequel.RULING).standing().values_list("about_id", flat=True))
    rows = campaign.characters.exclude(kind=Character.Kind.CREATURE)
    people = list(rows.values_list("key", "name", "kind"))
    party = {key for key, _, kind in people if kind == Character.Kind.PLAYER}

    fought, levels, deaths, comings, shown = [], [], [], [], []
    rolls: list[Roll] = []
    for entry in _in_order(public):
        report = entry.report.as_seen_with(())
        names = [name for key, name, _ in people if key in entry.cast]
        levels += _lines(report, "level")
        # A creature's death is told with its fight.
        deaths += [text for text in _lines(report, "death") if any(n in text for n in names)]
        if entry.kind == fights.KIND:
            fought.append(report)
        elif entry.kind == lifecycle.KIND and not report.parts:
            comings.append(report.title)
        elif entry.kind == HANDOUT:
            link = f"[[{report.title}]]"
            shown.append(link if LINK.fullmatch(link) else literal(report.title))
        if entry.pk not in ruled:
            rolls += [roll for roll in report.rolls if roll.character in party]

    sections: dict[str, Iterable[str]] = {
        "The party": map(literal, comings),
        "Fights": map(literal, _fights(fought)),
        "Deaths": map(literal, deaths),
        # A fight's summary repeats the levels that were gained in it.
        "Levels": map(literal, dict.fromkeys(levels)),
        "Notable rolls": map(literal, _notable(rolls)),
        "Shown": dict.fromkeys(shown),
    }
    lists = {title: list(lines)[:MOST_LISTED] for title, lines in sections.items()}
    return "\n\n".join(
        "\n- ".join([f"## {title}", *lines]) for title, lines in lists.items() if lines
    )


def personal(viewer: Viewer, night: Night) -> Personal:
    """What the recap cannot hold, because it is this player's alone."""
    entries, keys = Entry.objects.visible_to(viewer).filter(night.span), sorted(viewer.keys)
    rolled: Counter[str] = Counter()
    xp: Counter[str] = Counter()
    levels = []
    for entry in _in_order(entries.filter(cast__overlap=keys)):
        report = viewer.reading(entry)
        rolled.update(roll.character for roll in report.rolls)
        for award in report.awards:
            xp[award.character] += award.amount
        own = (part for part in report.parts if isinstance(part, Line) and part.seen_by in keys)
        levels += [line.text for line in own if line.topic == "level"]
    lines = [
        f"{character.name} made {count(rolled[character.key], 'roll')}"
        + (f" and earned {xp[character.key]} XP." if xp[character.key] else ".")
        for character in viewer.campaign.characters.filter(key__in=keys)
        if rolled[character.key] or xp[character.key]
    ]
    theirs = (
        Q(kind=HANDOUT)
        | Q(kind="gift", cast__overlap=keys)
        | (Q(audience=Audience.PRIVATE) & ~Q(author=viewer.member))
    )
    cards = page_of(viewer, entries.standing().filter(theirs)).cards
    return Personal([*lines, *dict.fromkeys(levels)], cards[::-1])


def _in_order(entries: EntryQuerySet) -> Iterator[Entry]:
    standing = entries.standing().exclude(kind=Sequel.UNDO)
    return standing.order_by("number").defer("changes").iterator(200)


def _lines(report: Report, topic: str) -> list[str]:
    return [part.text for part in report.parts if isinstance(part, Line) and part.topic == topic]


def _fights(reports: list[Report]) -> Iterator[str]:
    """From the entries that begin and end them. Only an end has a verdict: how long it took."""
    foes = ""
    for report in reports:
        lines = _lines(report, "")
        if report.verdict:
            fates = [text for text in lines if text.startswith(("Fallen:", "Still standing:"))]
            yield " ".join([foes or "A fight.", f"It took {report.verdict}.", *fates])
            foes = ""
        elif lines and lines[0].startswith("Against "):
            if foes:
                yield f"{foes} It is not over."
            foes = lines[0]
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
