"""What importing a pack would do, or has done, in words."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

from campaigns.game import GAMES
from rules.words import count, listed
from transfer.packs.kinds.base import Kind
from transfer.packs.kinds.pages import Pages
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
FOLDED = (State.DELETED, State.EDITED, State.NEW)
LABELS = {"mine": "Keep mine", "theirs": "Take theirs", "both": "Keep both", "merged": "Merge"}
LABELS_IF_DELETED = {"mine": "Leave out", "theirs": "Bring back"}


class Line(NamedTuple):
    name: str
    noun: str
    key: str = ""
    options: dict[str, str] = {}  # The label of each choice, if there is more than one.
    choice: str = ""
    remarks: tuple[str, ...] = ()
    difference: Difference | None = None
    is_asked: bool = False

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
    sections: list[Section]
    has_work: bool  # Whether importing it could change anything.
    clashes: int


def of(plan: Plan) -> PackReport:
    steps = [step for step in plan.steps if not isinstance(step.kind, Pictures)]
    sections, room, asked = [], MOST_SHOWN, 0
    if plan.foreign:
        title = f"Left out, since these are for {GAMES[plan.pack.game].system.name}"
        lines = [Line(piece.name, kind.noun_for(piece)) for kind, piece in plan.foreign]
        sections.append(Section(title, lines))
    for state, title in TITLES.items():
        lines = []
        for step in (step for step in steps if step.state is state):
            line = _line(step, has_room=room > 0)
            asked += bool(line.options)
            lines.append(line._replace(is_asked=bool(line.options) and asked <= MOST_ASKED))
            room -= line.difference.size if line.difference else 0
        if lines:
            sections.append(Section(title, lines, state not in FOLDED))
    has_work = any(step.state is not State.SAME for step in steps)
    clashes = sum(step.state in (State.CONFLICT, State.NAMESAKE) for step in steps)
    return PackReport(plan.pack.about, _summary(plan, steps), sections, has_work, clashes)


def tally(kinds: Iterable[Kind[Any]]) -> str:
    """'3 things, 2 pages and the house rules'."""
    numbers = Counter(kinds).items()
    return listed(
        f"the {kind.noun}" if kind.is_single else count(n, kind.noun, kind.plural)
        for kind, n in numbers
    )


def _summary(plan: Plan, steps: list[Step]) -> str:
    parts = {
        "New": tally(step.kind for step in plan.steps if step.adds),
        "Updated": tally(step.kind for step in steps if step.writes and not step.adds),
        "Kept as you have them": tally(s.kind for s in steps if s.mine and not s.writes),
    }
    said = " ".join(f"{label}: {words}." for label, words in parts.items() if words)
    return said or "Nothing in it is added."


def _line(step: Step, *, has_room: bool) -> Line:
    labels = LABELS_IF_DELETED if step.state is State.DELETED else LABELS
    options: dict[str, str] = {each: labels[each] for each in step.options}
    piece, kind = step.offered, step.kind
    line = Line(piece.name, kind.noun_for(piece), piece.key, {}, step.choice)
    line = line._replace(options=options) if len(options) > 1 else line
    if step.mine is None:
        return line
    old, new = step.mine, step.merged or step.theirs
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
