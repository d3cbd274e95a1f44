"""An entry as one viewer sees it now, with whatever later entries have said about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from django.utils.dateparse import parse_datetime

from campaigns.models import Audience, Entry, Sequel
from campaigns.panels import Panel
from campaigns.viewer import Viewer
from rules.report import Heading, Line, Part, Report, Roll

CHAT, CHECK, DICE, ROUND = "chat", "check", "dice", "round"
HANDOUT, NIGHT = "handout", "night"
ROLLS = (CHECK, DICE)
# A longer card shows its steps' headings and folds the rest away.
MOST_PARTS_UNFOLDED = 14

Sequels = dict[int | None, dict[str, Entry]]


class Card(Panel, kw_only=True):
    template = "campaigns/card.html"
    key: str
    kind: str
    at: datetime
    clock: int
    author: str
    audience: str
    report: Report
    referee: str
    imported: bool
    undone: bool
    withdrawn: bool
    ruling: Report | None
    revealed: bool
    revealable: bool
    withdrawable: bool
    overrulable: bool
    undoable: bool
    refers_to: dict[str, str | int]  # A handout's page, or a game night's key or date.

    @property
    def id(self) -> str:
        return f"entry-{self.key}"

    @property
    def is_slight(self) -> bool:
        """Nothing but a title, which is drawn as one line and not as a card."""
        has_more = self.report.parts or self.report.verdict or self.kind == HANDOUT
        return self.withdrawn or not has_more

    @property
    def is_long(self) -> bool:
        # The turn order already shows what a round's dice came to.
        return len(self.report.parts) > (0 if self.kind == ROUND else MOST_PARTS_UNFOLDED)

    @property
    def highlights(self) -> list[Part]:
        """What a long card shows before it is opened."""
        return [
            part
            for part in self.report.parts
            if (isinstance(part, Heading) and part.verdict)
            or (isinstance(part, Line) and part.topic in ("level", "fall", "death", "ruling"))
        ]

    @property
    def has_one_roller(self) -> bool:
        return len({p.name for p in self.report.parts if isinstance(p, Roll)}) == 1

    @property
    def names_rolls(self) -> bool:
        """A lone roll needs no label, because the title says who rolled what."""
        return self.kind not in ROLLS or len(list(self.report.rolls)) > 1

    @property
    def ruling_words(self) -> str:
        parts = self.ruling.parts if self.ruling else ()
        return " ".join(p.text for p in parts if isinstance(p, Line) and p.topic == "ruling")

    @property
    def summary(self) -> str:
        """What a screen reader says when it arrives."""
        if self.kind == CHAT and not self.withdrawn:
            return " ".join([f"{self.report.title}:", *(p.text for p in self.lines)])
        if self.kind == HANDOUT and not self.withdrawn:
            return f"{self.author} shows “{self.report.title}”"
        if "date" in self.refers_to:
            return "The next game night has a new date."
        return ": ".join(filter(None, [self.report.title, self.report.verdict]))

    @property
    def date(self) -> datetime | None:
        date = self.refers_to.get("date")
        return parse_datetime(date) if isinstance(date, str) else None

    @property
    def lines(self) -> list[Line]:
        return [part for part in self.report.parts if isinstance(part, Line)]


def sequels_to(entries: Iterable[Entry]) -> Sequels:
    """For each entry's id, its standing sequels by kind."""
    sequels: Sequels = defaultdict(dict)
    for sequel in Entry.objects.filter(about__in=[entry.pk for entry in entries]).standing():
        sequels[sequel.about_id][sequel.kind] = sequel
    return sequels


def cards(viewer: Viewer, entries: Sequence[Entry]) -> list[Card]:
    """Of entries that the viewer may see, fetched with their authors."""
    sequels = sequels_to(entries)
    return [card(viewer, entry, sequels[entry.pk]) for entry in entries]


def card(viewer: Viewer, entry: Entry, sequels: dict[str, Entry]) -> Card:
    withdrawn = Sequel.WITHDRAWAL in sequels
    undone = Sequel.UNDO in sequels
    ruling = sequels.get(Sequel.RULING)
    revealable = may_reveal(viewer, entry) and not undone and Sequel.REVEAL not in sequels
    return Card.within(
        viewer.campaign,
        key=entry.key,
        kind=entry.kind,
        at=entry.at,
        clock=entry.clock,
        author=entry.author.name,
        audience=entry.audience,
        report=Report("A message was withdrawn.") if withdrawn else viewer.reading(entry),
        referee=viewer.campaign.system.referee,
        imported=entry.imported,
        undone=undone,
        withdrawn=withdrawn,
        ruling=viewer.reading(ruling) if ruling else None,
        revealed=Sequel.REVEAL in sequels,
        revealable=revealable,
        withdrawable=may_withdraw(viewer, entry) and not withdrawn,
        overrulable=may_overrule(viewer, entry) and not (undone or ruling),
        undoable=viewer.is_rm and entry.undoable and not undone,
        refers_to=entry.report.basis if entry.kind in (HANDOUT, NIGHT) and not withdrawn else {},
    )


def may_reveal(viewer: Viewer, entry: Entry) -> bool:
    """Rolls alone can be revealed: by the RM, or by whoever rolled in private."""
    if entry.audience == Audience.PUBLIC or entry.kind not in ROLLS:
        return False
    return viewer.is_rm or entry.author_id == viewer.member.pk


def may_overrule(viewer: Viewer, entry: Entry) -> bool:
    """A secret result has had no effect yet, so there is nothing to overrule until it is shown."""
    if entry.audience == Audience.SECRET or entry.kind == Sequel.RULING:
        return False
    return viewer.is_rm and bool(entry.report.verdict) and any(entry.report.rolls)


def may_withdraw(viewer: Viewer, entry: Entry) -> bool:
    is_own = viewer.is_rm or entry.author_id == viewer.member.pk
    return is_own and entry.kind in (CHAT, HANDOUT)
