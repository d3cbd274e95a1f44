"""Undo restores the values that an entry recorded. It neither reverses sums nor replays rules."""

from collections import defaultdict

from django.apps import apps
from django.dispatch import Signal

from campaigns.log import dependence
from campaigns.log.changes import Change, changes_by
from campaigns.log.events import EntryKind
from campaigns.log.retraction import retract
from campaigns.log.wording import dice_alone, has_words, title_about
from campaigns.models import Campaign, Entry, Undoable
from campaigns.models.entry import EntryQuerySet
from campaigns.writing import Action
from rules.refusal import Refusal
from rules.report import Award, Report

MOST_AT_ONCE = 100

# Sent with `action` and `entries`, oldest first, to revert what the log does not track.
undone = Signal()


class UndoSet:
    """Entries that are to be undone together."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self._marks: set[str] = set()

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._marks |= dependence.marks(entry)

    def is_needed_by(self, later: Entry) -> bool:
        return not self._marks.isdisjoint(dependence.grounds(later))


def latest(campaign: Campaign) -> Entry | None:
    return _undoable(campaign.pk).order_by("-number").first()


def since(entry: Entry) -> EntryQuerySet:
    """The later entries that could be undone, oldest first."""
    return _undoable(entry.campaign_id).filter(number__gt=entry.number).order_by("number")


def insist_standing(entry: Entry) -> None:
    if not _undoable(entry.campaign_id).filter(pk=entry.pk).exists():
        raise Refusal(
            "That has been undone already." if entry.undoable else "That cannot be undone."
        )


def chain(*first: Entry) -> list[Entry]:
    """These entries, and each later one that builds on any of them, oldest first."""
    standing = _undoable(first[0].campaign_id).filter(number__gte=first[0].number)
    found = new = list(standing.filter(pk__in=[entry.pk for entry in first]))
    if first[0] not in found:
        insist_standing(first[0])
    while new:
        others = standing.exclude(pk__in=[entry.pk for entry in found])
        new = list(dependence.building_on(new, others)[: MOST_AT_ONCE + 1])
        if len(found := found + new) > MOST_AT_ONCE:
            raise Refusal(
                f"More than {MOST_AT_ONCE} later actions build on that one. "
                "Put things right by hand instead."
            )
    return sorted(found, key=lambda entry: entry.number)


def undo(action: Action, entries: list[Entry]) -> None:
    """Undo a `chain`, newest first, each with an entry for its original's audience."""
    rows = _rows(action, [change for entry in entries for change in changes_by(entry)])
    retracted = retract(action, entries)
    for entry in reversed(entries):
        for change in changes_by(entry):
            row = rows[change.model, change.key]
            change.revert(row)
            row.insist_possible()
            action.change(row)
        awards = tuple(Award(a.character, a.track, -a.amount) for a in entry.report.awards)
        told = dice_alone(entry.report, entry.author.name) if has_words(entry) else entry.report
        told = retracted.get(entry.pk, told)
        action.log(
            EntryKind.UNDO,
            Report(title_about(EntryKind.UNDO, told.title, action.system.referee), awards=awards),
            audience=entry.audience,
            readers=entry.readers,
            cast=entry.cast,
            shown=entry.shown,
            about=entry,
            undoable=False,
        )
    undone.send(Action, action=action, entries=entries)


def redo(action: Action, entries: list[Entry]) -> None:
    """Log undone entries again, oldest first.

    One whose rows have changed since is skipped, with whatever builds on it.
    """
    rows = _rows(action, [change for entry in entries for change in changes_by(entry)])
    skipped = UndoSet()
    again: dict[int | None, Entry] = {}  # By the original's id.
    for entry in entries:
        changes = [(change, rows[change.model, change.key]) for change in changes_by(entry)]
        if skipped.is_needed_by(entry) or not all(change.fits(row) for change, row in changes):
            skipped.add(entry)
            continue
        if entry.about_id in again:
            action.flush()  # An entry needs its id before another can be about it.
        for change, row in changes:
            change.repeat(row)
            row.insist_possible()
            action.change(row)
        copies = {each.key: again[each.pk].key for each in entries if each.pk in again}
        copy = again[entry.pk] = action.log(
            EntryKind(entry.kind),
            entry.report,
            entry.happened,
            audience=entry.audience,
            readers=entry.readers,
            cast=entry.cast,
            shown=entry.shown,
            rollers=entry.rollers,
            about=again.get(entry.about_id) or entry.about,
            fight=entry.fight,
        )
        marks = (mark.partition(":") for mark in entry.reads)
        copy.reads = [copies.get(key, key) + colon + aspect for key, colon, aspect in marks]
        copy.affects, copy.result = entry.affects, entry.result


def _undoable(campaign_id: int) -> EntryQuerySet:
    return Entry.objects.filter(campaign_id=campaign_id, undoable=True).standing().reworded()


def _rows(action: Action, changes: list[Change]) -> dict[tuple[str, str], Undoable]:
    rows: dict[tuple[str, str], Undoable] = {(Campaign._meta.label_lower, ""): action.campaign}
    keys = defaultdict(set)
    for change in changes:
        if change.key:
            keys[change.model].add(change.key)
    for model, wanted in keys.items():
        found = apps.get_model(model)._base_manager.filter(campaign=action.campaign, key__in=wanted)
        for row in found:
            row.campaign = action.campaign
            rows[model, row.key] = row
    return rows
