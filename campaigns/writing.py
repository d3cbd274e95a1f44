"""The `Action` through which a command logs and saves its changes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from django.db import models
from django.dispatch import Signal
from django.utils.functional import cached_property
from msgspec import structs

from campaigns import notify, snapshots, write_through
from campaigns.log.changes import Change, as_json, changes_to
from campaigns.log.dependence import GROUP
from campaigns.log.events import EntryKind, Event, Noted
from campaigns.models import Audience, Entry, Tracked, Undoable
from campaigns.viewer import Viewer
from common import sql
from rules.dice import Dice, TypedDice
from rules.outcome import RuleContext
from rules.report import Line, Report

RowT = TypeVar("RowT", bound=Tracked)
NOTED = Noted()

# Sent with each new `action`, so that a higher app can give its rules the catalogue to look in.
briefing = Signal()


class Action:
    """What a running command works with. It gathers entries and changed rows for `save`."""

    def __init__(self, viewer: Viewer, dice: Dice | None = None) -> None:
        self.viewer, self.member, self.campaign = viewer, viewer.member, viewer.campaign
        self.system = self.campaign.system
        self.context: RuleContext[Any] = RuleContext(
            dice or Dice(), self.campaign.house, self.campaign.clock, almanac=self.campaign.almanac
        )
        self.entries: list[Entry] = []
        self.is_dry_run = False
        # Tells every screen directly of the rows given to `store`. See `notify.Notice`.
        self.flash: dict[str, Any] | None = None
        self._told: set[str] = set()  # The overruled objections that an entry has recorded.
        self._saved = 0
        self._reads: set[str] = set()
        self._affects: set[str] = set()
        self._unlogged: list[Undoable] = []
        self._dirty: dict[Any, set[str]] = defaultdict(set)
        self._ledger: list[models.Model] = []  # New rows that point at an entry, such as its XP.
        briefing.send(Action, action=self)

    @cached_property
    def seats(self) -> dict[int, str]:
        """Members' keys, by id."""
        return {seat.pk: seat.key for seat in snapshots.SEATS.of(self.campaign)}

    def change(self, *rows: Undoable) -> None:
        """Have the next entry record how these rows have changed."""
        self._unlogged = list(dict.fromkeys([*self._unlogged, *rows]))

    def changing(self, row: RowT) -> RowT:
        """The copy of this row that the next entry records already, or else the row itself."""
        return next((each for each in self._unlogged if each == row), row)

    def store(self, row: models.Model, *fields: str) -> None:
        """Have these fields of a row saved, with no entry to record it."""
        self._dirty[row].update(fields)

    def read(self, row: Undoable, *aspects: str) -> None:
        """Have the next entry rest on these, so that undoing what moved them takes it along."""
        self._reads.update(map(row.mark, aspects))

    def affect(self, row: Undoable, aspect: str) -> None:
        """Have the next entry move something that the row's own fields do not show."""
        self._affects.add(row.mark(aspect))

    def follow(self, entry: Entry, *aspects: str) -> None:
        """Have the next entry rest on an earlier one as a whole. `aspects` say in what way."""
        self._reads.update([entry.key, *map(entry.mark, aspects)])

    def group(self, key: str) -> None:
        """Have the next entry found with the others of this key. None rests on another for it."""
        self._reads.add(key + GROUP)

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
        kind: EntryKind,
        report: Report,
        event: Event = NOTED,
        *,
        audience: str = Audience.PUBLIC,
        readers: Iterable[str] = (),
        cast: Iterable[str] = (),
        shown: Iterable[str] | None = None,
        rollers: Mapping[str, str] | None = None,
        about: Entry | None = None,
        result: Report | None = None,
        fight: str | None = None,
        undoable: bool = True,
    ) -> Entry:
        """Unless told otherwise, all of its `cast` is `shown`, and `fight` is the one on now."""
        if isinstance(self.context.typed_dice, TypedDice):
            self.context.typed_dice.check_all_used()
        report, cast = self._completed(report), list(dict.fromkeys(cast))
        if rollers is None:
            rollers = {"": self.member.key} if any(report.rolls) else {}
        self.campaign.length += 1
        self.store(self.campaign, "length")
        entry = Entry(
            campaign=self.campaign,
            number=self.campaign.length,
            kind=kind,
            clock=self.campaign.clock,
            author=self.member,
            about=about,
            audience=audience,
            readers=self._readers(readers, about) if audience == Audience.PRIVATE else [],
            cast=cast,
            shown=cast if shown is None else list(dict.fromkeys(shown)),
            rollers=dict(rollers),
            fight=self.campaign.fight if fight is None else fight,
            event=as_json(event),
            facts=as_json(report),
            result=result and as_json(result),
            reads=sorted(self._reads),
            affects=sorted(self._affects),
            undoable=undoable,
        )
        self._reads, self._affects = set(), set()
        entry.changes = as_json(list(self._take_changes(entry)))
        self.entries.append(entry)
        return entry

    def note(
        self, kind: EntryKind, text: str, *lines: str, audience: str = Audience.PUBLIC
    ) -> Entry:
        """Log something that is outside the game, and so is never undone."""
        report = Report(text, parts=tuple(Line(line) for line in lines))
        return self.log(kind, report, audience=audience, undoable=False)

    def note_for_recap(self, text: str, event: Event) -> Entry:
        """It is in the RM's history alone, since what it names can be hidden again."""
        log: dict[str, Any] = {"audience": Audience.SECRET, "fight": "", "undoable": False}
        return self.log(EntryKind.NOTES, Report(text), event, **log)

    def save(self, *others: models.Model) -> notify.Notice:
        """Write everything, with these other new rows, and tell every process what changed.

        A command never calls this: `execute` does.
        """
        campaign, new = self.campaign, self.entries[self._saved :]
        notice = notify.Notice(campaign.pk, flash=self.flash)
        self.store(campaign, "revision")
        rows = self._dirty
        if self.flash:
            rows = {row: fields for row, fields in rows.items() if type(row) in snapshots.PARTS}
        if plan := write_through.plan(campaign, rows):
            notice.since = plan.last.campaign.revision
            notice.changed = frozenset(plan.names)
        notice.revision = self.flush(*others, then=(notify.ANNOUNCEMENT, [notice.text]))
        if plan:
            write_through.apply(campaign, plan, new, notice.revision)
        return notice

    def flush(self, *others: models.Model, **options: Any) -> Any:
        """Write what has been logged so far, for a step that must then read rows afresh."""
        if self._unlogged:
            raise RuntimeError("Rows were changed after the last entry was logged.")
        new, self._saved = self.entries[self._saved :], len(self.entries)
        self.store(self.campaign, "revision")  # A trigger sets it.
        dirty, ledger, self._dirty, self._ledger = self._dirty, self._ledger, defaultdict(set), []
        # These go first, since one may free a unique name that another row takes.
        if voided := [row for row, fields in dirty.items() if "void" in fields and row.void]:
            sql.save({row: dirty.pop(row) for row in voided})
        return sql.save(dirty, [*new, *ledger, *others], **options)

    def _readers(self, keys: Iterable[str], about: Entry | None) -> list[str]:
        """A sequel quotes its entry, so it is closed to a companion who has joined since that."""
        readers = set(keys)
        if about:
            later = self.campaign.characters.filter(key__in=readers, joined__gte=about.number)
            readers.difference_update(later.values_list("key", flat=True))
        return sorted(readers)

    def _completed(self, report: Report) -> Report:
        """With the refusals that were overruled, and the house rules that the dice fell under."""
        overruled = tuple(
            Line(f"Overruled by the {self.system.referee}: {reason}", "ruling")
            for reason in self.context.overruled
            if reason not in self._told
        )
        self._told.update(self.context.overruled)
        in_force = self.campaign.house_rules if any(report.rolls) else {}
        return structs.replace(
            report, parts=report.parts + overruled, house_rules=report.house_rules or in_force
        )

    def _take_changes(self, entry: Entry) -> Iterator[Change]:
        rows, self._unlogged = self._unlogged, []
        for row in rows:
            if changes := changes_to(row):
                self._dirty[row] |= {change.path[0] for change in changes}
                entry.affects += [row.mark(aspect) for aspect in row.moved(row.logged)]
                self._ledger += row.ledger(entry, row.logged)
                row.logged = row.state()
                yield from changes
