"""The one write path: lock the campaign, apply a rule, log what it changed, tell the table."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import models, transaction
from msgspec import structs

from campaigns import notify
from campaigns.changes import Change, as_json, changes_to
from campaigns.models import Audience, Campaign, Entry, Member, Tracked, Undoable
from campaigns.viewer import Viewer
from rules.dice import Dice, TypedDice
from rules.outcome import Referee
from rules.report import Heading, Line, Report, Roll

RowT = TypeVar("RowT", bound=Tracked)
ModelT = TypeVar("ModelT", bound=models.Model)


class Action:
    """One member's turn at the lock. It gathers entries and changed rows for `save` to write."""

    def __init__(self, viewer: Viewer, dice: Dice | None = None, once: str = "") -> None:
        self.viewer, self.member, self.campaign = viewer, viewer.member, viewer.campaign
        self.system = self.campaign.system
        self.referee: Referee[Any] = Referee(
            dice or Dice(), self.campaign.house, self.campaign.clock
        )
        self.entries: list[Entry] = []
        self._once = once
        self._unlogged: list[Undoable] = []
        self._dirty: dict[Undoable, set[str]] = defaultdict(set)
        self._ledger: list[models.Model] = []

    def change(self, *rows: Undoable) -> None:
        """Have the next entry record how these rows have changed."""
        self._unlogged += [row for row in rows if row not in self._unlogged]

    def add(self, *rows: RowT) -> None:
        """Insert rows of one model, and have the next entry record their creation."""
        for row in rows:
            row.campaign = self.campaign
            row.logged = row.state() | {"void": True}
        if rows:
            type(rows[0])._base_manager.bulk_create(rows)
        self.change(*rows)

    def log(
        self,
        kind: str,
        report: Report,
        *,
        audience: str = Audience.PUBLIC,
        readers: Iterable[str] = (),
        cast: Iterable[str] = (),
        about: Entry | None = None,
        undoable: bool = True,
    ) -> Entry:
        if isinstance(self.referee.typed_dice, TypedDice):
            self.referee.typed_dice.check_all_used()
        report = self._completed(report)
        self.campaign.length += 1
        entry = Entry(
            campaign=self.campaign,
            number=self.campaign.length,
            kind=kind,
            clock=self.campaign.clock,
            author=self.member,
            about=about,
            audience=audience,
            readers=sorted(set(readers)) if audience == Audience.PRIVATE else [],
            cast=list(dict.fromkeys(cast)),
            facts=as_json(report),
            words=words_of(report),
            undoable=undoable,
            once="" if self.entries else self._once,
        )
        entry.changes = as_json(list(self._take_changes(entry)))
        self.entries.append(entry)
        return entry

    def note(self, kind: str, text: str, *lines: str, audience: str = Audience.PUBLIC) -> Entry:
        """Log something that is outside the game, and so is never undone."""
        report = Report(text, parts=tuple(Line(line) for line in lines))
        return self.log(kind, report, audience=audience, undoable=False)

    def save(self) -> None:
        if self._unlogged:
            raise RuntimeError("Rows were changed after the last entry was logged.")
        if self.entries:
            self._dirty[self.campaign].add("length")
        for model, rows in _by_model(self._dirty).items():
            fields = sorted(set().union(*(self._dirty[row] for row in rows)))
            if len(rows) == 1:
                rows[0].save(update_fields=fields)
            else:
                model._base_manager.bulk_update(rows, fields)
        for table, new in _by_model([*self.entries, *self._ledger]).items():
            table._base_manager.bulk_create(new)
        notify.campaign_changed(self.campaign.pk)

    def _completed(self, report: Report) -> Report:
        """With the refusals that were overruled, and the house rules that the dice fell under."""
        overruled = tuple(
            Line(f"Overruled by the {self.system.referee}: {reason}", "ruling")
            for reason in self.referee.overruled
        )
        self.referee.overruled.clear()
        in_force = self.campaign.house_rules if any(report.rolls) else {}
        return structs.replace(
            report, parts=report.parts + overruled, house_rules=report.house_rules or in_force
        )

    def _take_changes(self, entry: Entry) -> Iterator[Change]:
        rows, self._unlogged = self._unlogged, []
        for row in rows:
            if changes := changes_to(row):
                self._dirty[row] |= {change.path[0] for change in changes}
                self._ledger += row.ledger(entry, row.logged)
                row.logged = row.state()
                yield from changes


def words_of(report: Report) -> str:
    words = [report.title, report.verdict]
    for part in report.as_seen_with(()).parts:
        match part:
            case Roll():
                words += [part.name, part.subject]
            case Heading() | Line():
                words.append(part.text)
    return "\n".join(filter(None, dict.fromkeys(words)))


def lock(campaign_id: int) -> Campaign:
    """Wait for the campaign's row. Whatever is read after this stays true until commit."""
    return Campaign.objects.select_for_update(no_key=True).get(pk=campaign_id)


@contextmanager
def write(member: Member, dice: Dice | None = None) -> Iterator[Action]:
    """Act as `member` from outside a request. Views use `campaigns.access.acting`."""
    with transaction.atomic():
        campaign = lock(member.campaign_id)
        action = Action(Viewer(campaign.members.get(pk=member.pk)), dice)
        yield action
        action.save()


def _by_model(rows: Iterable[ModelT]) -> dict[type[ModelT], list[ModelT]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[type(row)].append(row)
    return grouped
