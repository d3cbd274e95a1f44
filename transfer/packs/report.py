"""What importing a pack would do, or has done, in words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from campaigns.game import GAMES
from rules.calendars.almanac import Almanac
from rules.words import count, listed
from transfer.packs.kinds.base import Kind
from transfer.packs.kinds.calendar import CalendarPiece, Calendars
from transfer.packs.kinds.pages import PagePiece, Pages
from transfer.packs.kinds.pictures import Pictures
from transfer.packs.kinds.rules import WrittenPiece
from transfer.packs.pieces import About
from transfer.packs.planning import Plan, State, Step
from transfer.shared.differences import Difference
from transfer.shared.text import Text

MOST_REMARKS = 8
MOST_ASKED = 900  # A request may have only 1,000 fields.
MOST_SHOWN = 2_000_000  # Characters of pages' differences, in the whole report.
TITLES = {
    State.CONFLICT: "Changed both here and in the pack",
    State.NAMESAKE: "You have another of the same name",
    State.MERGEABLE: "Changed in different places, so both changes can be kept",
    State.UPDATED: "Changed in the pack, and not here",
    State.DELETED: "You deleted these",
    State.EDITED: "Changed here, and not in the pack",
    State.NEW: "New",
}
TITLES_IF_OUTDATED = TITLES | {
    State.UPDATED: "Different in this older version",
    State.NEW: "Only in this older version",
}
FOLDED = (State.DELETED, State.EDITED, State.NEW)
LABELS = {"mine": "Keep mine", "theirs": "Take theirs", "both": "Keep both", "merged": "Merge"}
LABELS_IF_DELETED = {"mine": "Leave out", "theirs": "Bring back"}
LABELS_IF_NEW = {"mine": "Leave out", "theirs": "Add"}


class Line(NamedTuple):
    name: str
    noun: str
    key: str = ""
    options: dict[str, str] = {}  # The label of each choice, if there is more than one.
    choice: str = ""
    remarks: tuple[str, ...] = ()
    difference: Difference | None = None
    is_asked: bool = False
    name_in_pack: str = ""  # If the campaign has it under another name.

    @property
    def aside(self) -> str:
        """What follows its name. The calendar needs no telling that it is a calendar."""
        noun = "" if self.noun == self.name.lower() else self.noun
        return f"{noun}, “{self.name_in_pack}” in the pack" if self.name_in_pack else noun

    @property
    def chosen(self) -> str:
        return self.options.get(self.choice, "")


class Section(NamedTuple):
    title: str
    lines: list[Line]
    is_open: bool = True


@dataclass
class PackReport:
    about: About
    summary: str
    forecast: str  # The summary, before the import.
    warning: str
    sections: list[Section]
    has_work: bool  # Whether importing it could change anything.
    clashes: int


def of(plan: Plan) -> PackReport:
    steps = [step for step in plan.steps if not isinstance(step.kind, Pictures)]
    sections, room, asked = [], MOST_SHOWN, 0
    for state, title in (TITLES_IF_OUTDATED if plan.is_outdated else TITLES).items():
        lines = []
        for step in (step for step in steps if step.state is state):
            line = _line(step, has_room=room > 0)
            asked += bool(line.options)
            lines.append(line._replace(is_asked=bool(line.options) and asked <= MOST_ASKED))
            room -= line.difference.size if line.difference else 0
        if lines:
            sections.append(Section(title, lines, state not in FOLDED))
    if lines := list(_redated(plan)):
        sections.append(Section("Dates that will follow your calendar", lines))
    sections.sort(key=lambda section: not section.is_open)
    if plan.foreign:
        title = f"Left out, since these are for {GAMES[plan.pack.game].system.name}"
        lines = [Line(piece.name, kind.noun_for(piece)) for kind, piece in plan.foreign]
        sections.append(Section(title, lines, is_open=False))
    has_work = any(step.state is not State.SAME for step in steps)
    clashes = sum(step.state in (State.CONFLICT, State.NAMESAKE) for step in steps)
    summary, forecast = _summaries(plan, steps)
    return PackReport(
        plan.pack.about, summary, forecast, _warning(plan), sections, has_work, clashes
    )


def tally(kinds: Iterable[Kind[Any]]) -> str:
    """'3 things, 2 pages and the house rules'."""
    numbers = Counter(kinds).items()
    return listed(
        f"the {kind.noun}" if kind.is_single else count(n, kind.noun, kind.plural)
        for kind, n in numbers
    )


def _summaries(plan: Plan, steps: list[Step]) -> tuple[str, str]:
    """In the past tense, and in the future."""
    parts = {
        "New": tally(step.kind for step in plan.steps if step.adds),
        "Updated": tally(step.kind for step in steps if step.writes and not step.adds),
        "Kept as you have them": tally(s.kind for s in steps if s.mine and not s.writes),
    }
    said = " ".join(f"{label}: {words}." for label, words in parts.items() if words)
    verbs = zip(("add {}", "update {}", "keep {} unchanged"), parts.values(), strict=True)
    coming = " ".join(f"It will {verb.format(words)}." for verb, words in verbs if words)
    return said or "Nothing in it is added.", coming or "It will add nothing."


def _warning(plan: Plan) -> str:
    if not plan.precedent:
        return ""
    if not plan.is_outdated:
        return "This version has been imported already."
    newer = plan.precedent.delivery
    name = f"{newer.title} {newer.version}".strip()
    return (
        f"A newer version has been imported already: {name}. "
        "This older one changes only what you choose."
    )


def _redated(plan: Plan) -> Iterator[Line]:
    """A page is dated by a day on the clock, to which each calendar gives its own name."""
    calendar = next((step for step in plan.steps if isinstance(step.kind, Calendars)), None)
    if calendar and calendar.writes:
        return
    ours, theirs = plan.rm.campaign.almanac, calendar and Almanac(calendar.offered.calendar)
    for step in plan.steps:
        page = step.offered
        if not (step.writes and isinstance(page, PagePiece)) or page.day is None:
            continue
        if not step.adds and (step.base or step.mine).day == page.day:
            continue
        here = ours.day_name(page.day)
        if not theirs:
            remark = f"The pack has no calendar, so its day {page.day} will be {here}"
        elif (there := theirs.day_name(page.day)) != here:
            remark = f"{there} will become {here}, unless you take the pack's calendar"
        else:
            continue
        yield Line(step.name, step.kind.noun, remarks=(remark,))


def _line(step: Step, *, has_room: bool) -> Line:
    labels = {State.DELETED: LABELS_IF_DELETED, State.NEW: LABELS_IF_NEW}.get(step.state, LABELS)
    options: dict[str, str] = {each: labels[each] for each in step.options}
    piece, kind = step.offered, step.kind
    line = Line(piece.name, kind.noun_for(piece), piece.key, {}, step.choice)
    line = line._replace(options=options) if len(options) > 1 else line
    if step.mine is None:
        return line
    old, new = step.mine, step.merged or step.theirs
    if old.name != piece.name:
        line = line._replace(name=old.name, name_in_pack=piece.name)
    if isinstance(old, CalendarPiece):
        new = step.theirs
    if isinstance(old, WrittenPiece):
        texts = Text(old.text), Text(new.text)
        return line._replace(difference=Difference.between(*texts, readers_in=kind.campaign))
    remarks = tuple(islice(kind.differences(old, new), MOST_REMARKS + 1))
    line = line._replace(
        remarks=remarks[:MOST_REMARKS] + ("And more",) * len(remarks[MOST_REMARKS:])
    )
    if isinstance(kind, Pages) and has_room:
        is_read = old.key in kind.readable and step.state is not State.NAMESAKE
        readers_in = kind.campaign if is_read else None
        difference = Difference.between(old.text, new.text, readers_in=readers_in)
        return line._replace(difference=difference)
    return line
