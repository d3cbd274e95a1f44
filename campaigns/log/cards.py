"""An entry as one viewer sees it now, with whatever later entries have said about it."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.utils.functional import cached_property
from msgspec import convert

from campaigns import glossary
from campaigns.game import GAMES
from campaigns.log.dependence import groups_of
from campaigns.log.events import ROLLS, EntryKind, Event, Noted, Ruled, Said
from campaigns.log.undo_rights import may_undo, overtaken
from campaigns.log.wording import has_words
from campaigns.models import Audience, Entry
from campaigns.panels import Panel
from campaigns.viewer import Viewer
from rules.basis import target_of
from rules.report import EVERYONE, Heading, Line, Part, Report, Roll

# A longer card shows its steps' headings and folds the rest away.
MOST_PARTS_UNFOLDED = 14
HIGHLIGHTED = ("level", "fall", "death", "ruling", "effect", "reminder", "words")

# A sequel is a later entry about an earlier one, such as an undo or a ruling.
Sequels = dict[int | None, list[Entry]]


class Ruling(NamedTuple):
    step: int
    title: str  # Of the step.
    verdict: str
    words: str
    whole: bool  # It gives another result, and not for one target alone.


class Card(Panel, kw_only=True):
    template = "campaigns/card.jinja"
    key: str
    kind: str
    at: datetime
    date: str  # In the game.
    author: str
    audience: str
    report: Report
    referee: str
    imported: bool
    undone: bool
    withdrawn: bool
    rulings: list[Ruling]
    revealed: bool
    words_kept: bool  # It was revealed, but the text typed with it was kept private.
    revealable: bool
    withdrawable: bool
    worded: bool  # It is a roll with typed text, which can be withdrawn or left out of a reveal.
    overrulable: bool
    appliable: bool
    undoable: bool
    event: Event = Noted()  # Only subclasses get it, since it may name hidden characters.

    @classmethod
    def draws(cls, entry: Entry) -> bool:
        """Whether to use this subclass for the entry. If not, it gets a plain `Card`."""
        return True

    @classmethod
    def particulars(cls, viewer: Viewer, entry: Entry, sequels: Sequence[Entry]) -> dict[str, Any]:
        """The values of the fields that a subclass adds."""
        return {}

    def explained(self, text: str) -> str:
        return glossary.explained(text, self.game)

    @property
    def id(self) -> str:
        return f"entry-{self.key}"

    @property
    def is_slight(self) -> bool:
        """Nothing but a title, which is drawn as one line and not as a card."""
        return not (self.report.parts or self.report.verdict)

    @property
    def overruled(self) -> list[int]:
        return [ruling.step for ruling in self.rulings if ruling.whole]

    @property
    def is_long(self) -> bool:
        # The turn order already shows what a round's dice came to.
        return len(self.report.parts) > (0 if self.kind == EntryKind.ROUND else MOST_PARTS_UNFOLDED)

    @property
    def highlights(self) -> list[Part]:
        """What a long card shows before it is opened."""
        return [
            part
            for part in self.report.parts
            if (isinstance(part, Heading) and part.verdict)
            or (isinstance(part, Line) and (_is_news(part) or self.kind == EntryKind.ROUND))
        ]

    @cached_property
    def has_one_roller(self) -> bool:
        return len({p.name for p in self.report.parts if isinstance(p, Roll)}) == 1

    @cached_property
    def names_rolls(self) -> bool:
        """A lone roll needs no label, because the title says who rolled what."""
        return self.kind not in ROLLS or len(list(self.report.rolls)) > 1

    @property
    def summary(self) -> str:
        """What a screen reader says when it arrives."""
        if self.kind == EntryKind.CHAT and not self.withdrawn:
            return " ".join([f"{self.report.title}:", *(p.text for p in self.lines)])
        return ": ".join(filter(None, [self.report.title, self.report.verdict]))

    @property
    def lines(self) -> list[Line]:
        return [part for part in self.report.parts if isinstance(part, Line)]


# Other apps register a `Card` subclass here for a kind of entry.
DRAWN_AS: dict[str, type[Card]] = {}


def _is_news(line: Line) -> bool:
    """Damage that everyone is told of is in no verdict. A sheet's own sums can stay folded."""
    is_told = line.topic in ("harm", "healing") and line.seen_by == EVERYONE
    return is_told or line.topic in HIGHLIGHTED


def sequels_to(entries: Iterable[Entry]) -> Sequels:
    """For each entry's id, its standing sequels, oldest first."""
    sequels: Sequels = defaultdict(list)
    found = Entry.objects.filter(about__in=[entry.pk for entry in entries]).standing()
    for sequel in sorted(found.defer("changes"), key=lambda each: each.number):
        sequels[sequel.about_id].append(sequel)
    return sequels


def cards(viewer: Viewer, entries: Sequence[Entry]) -> list[Card]:
    """The entries must be visible to the viewer, and fetched with their authors."""
    sequels, too_late = sequels_to(entries), overtaken(viewer, entries)
    return [card(viewer, entry, sequels[entry.pk], too_late) for entry in entries]


def card(
    viewer: Viewer, entry: Entry, sequels: Sequence[Entry], too_late: Container[int] = ()
) -> Card:
    """`too_late` has the ids of the entries that the viewer can no longer undo."""
    kinds = {sequel.kind for sequel in sequels}
    withdrawn, undone, revealed = (
        k in kinds for k in (EntryKind.WITHDRAWAL, EntryKind.UNDO, EntryKind.REVEAL)
    )
    withdrawals = [sequel for sequel in sequels if sequel.kind == EntryKind.WITHDRAWAL]
    report = _left_by(withdrawals[-1]) if withdrawals else entry.report
    rulings = [
        _ruling(viewer, entry, s)
        for s in sequels
        if s.kind == EntryKind.RULING and s.visible_to(viewer)
    ]
    settled = any(ruling.whole for ruling in rulings) and not entry.report.steps
    own = DRAWN_AS.get(entry.kind)
    if withdrawn or (own and not own.draws(entry)):
        own = None
    return (own or Card).within(
        viewer.campaign,
        key=entry.key,
        kind=entry.kind,
        at=entry.at,
        date=viewer.campaign.almanac.date(entry.clock),
        author=entry.author.name,
        audience=entry.audience,
        report=viewer.seeing(report, entry.number),
        referee=viewer.campaign.system.referee,
        imported=entry.imported,
        undone=undone,
        withdrawn=withdrawn,
        rulings=rulings,
        revealed=revealed,
        words_kept=any(_leaves_out_words(entry, sequel) for sequel in sequels),
        revealable=may_reveal(viewer, entry) and not (undone or revealed),
        withdrawable=may_withdraw(viewer, entry) and not withdrawn,
        worded=_is_worded(entry) and not withdrawn,
        overrulable=may_overrule(viewer, entry) and not (undone or revealed or settled),
        appliable=may_apply(viewer, entry) and not undone,
        undoable=may_undo(viewer, entry) and not (undone or entry.pk in too_late),
        event=entry.happened if own else Noted(),
        **(own or Card).particulars(viewer, entry, sequels),
    )


def is_onlooker(viewer: Viewer, entry: Entry) -> bool:
    """Whether nothing in it is for them in particular. All such players get the same card."""
    if viewer.is_rm or entry.author_id == viewer.member.pk or entry.kind in DRAWN_AS:
        return False
    return viewer.reading(entry) == entry.report.as_seen_with(())


def may_reveal(viewer: Viewer, entry: Entry) -> bool:
    """Rolls alone can be revealed: by the RM, or by whoever rolled in private."""
    if entry.audience == Audience.PUBLIC or entry.kind not in ROLLS:
        return False
    return viewer.is_rm or entry.author_id == viewer.member.pk


def may_overrule(viewer: Viewer, entry: Entry) -> bool:
    """A secret result has had no effect yet, so there is nothing to overrule until it is shown."""
    if entry.audience == Audience.SECRET or entry.kind == EntryKind.RULING:
        return False
    report = entry.report
    return viewer.is_rm and bool(
        report.steps or report.basis or (report.verdict and any(report.rolls))
    )


def may_apply(viewer: Viewer, entry: Entry) -> bool:
    """Whether the viewer can hurt or heal by its total, or by who failed."""
    is_roll = entry.kind in (*ROLLS, EntryKind.HAZARD, EntryKind.REVEAL)
    is_call = entry.kind == EntryKind.CALL and bool(groups_of(entry))
    return viewer.is_rm and (is_roll or is_call) and GAMES[viewer.campaign.game].tactics is not None


def may_withdraw(viewer: Viewer, entry: Entry) -> bool:
    is_own = viewer.is_rm or entry.author_id == viewer.member.pk
    return is_own and (
        entry.kind in (EntryKind.CHAT, EntryKind.HANDOUT, EntryKind.NARRATION) or _is_worded(entry)
    )


def _is_worded(entry: Entry) -> bool:
    if entry.kind == EntryKind.REVEAL and isinstance(said := entry.happened, Said):
        return said.whisper
    return has_words(entry)


def _leaves_out_words(entry: Entry, sequel: Entry) -> bool:
    is_bare = sequel.kind == EntryKind.REVEAL and not isinstance(sequel.happened, Said)
    return is_bare and has_words(entry)


def _left_by(withdrawal: Entry) -> Report:
    return convert(withdrawal.result, Report) if withdrawal.result else withdrawal.report


def _ruling(viewer: Viewer, entry: Entry, ruling: Entry) -> Ruling:
    ruled = ruling.happened if isinstance(ruling.happened, Ruled) else Ruled()
    step = ruled.step
    said = viewer.reading(ruling)
    words = (p.text for p in said.parts if isinstance(p, Line) and p.topic == "ruling")
    title = "".join(each.title for each in entry.report.steps[step - 1 : step]) if step else ""
    whole = bool(said.verdict) and not target_of(ruled.result)
    return Ruling(step, title, said.verdict, " ".join(words), whole)
