"""Undo restores the values that an entry recorded. It neither reverses sums nor replays rules."""

from collections import defaultdict

from django.apps import apps

from campaigns.changes import CREATION, Change, changes_by
from campaigns.models import Campaign, Entry, Sequel, Undoable
from campaigns.writing import Action
from rules.refusal import Refusal
from rules.report import Award, Report

MOST_AT_ONCE = 100


def latest(campaign: Campaign) -> Entry | None:
    return campaign.entries.filter(undoable=True).standing().order_by("-number").first()


def chain(entry: Entry) -> list[Entry]:
    """The entry, and each later one that builds on it or on another of these, oldest first."""
    standing = Entry.objects.filter(campaign_id=entry.campaign_id, undoable=True).standing()
    if not standing.filter(pk=entry.pk).exists():
        raise Refusal(
            "That has been undone already." if entry.undoable else "That cannot be undone."
        )
    entries, changes = [entry], changes_by(entry)
    for later in standing.filter(number__gt=entry.number).order_by("number").iterator(200):
        if _builds_on(later, entries, changes):
            entries.append(later)
            changes += changes_by(later)
        if len(entries) > MOST_AT_ONCE:
            raise Refusal(
                f"More than {MOST_AT_ONCE} later actions build on that one. "
                "Put things right by hand instead."
            )
    return entries


def undo(action: Action, entries: list[Entry]) -> None:
    """Undo a `chain`, newest first, each with an entry for its original's audience."""
    rows = _rows(action, [change for entry in entries for change in changes_by(entry)])
    for entry in reversed(entries):
        for change in changes_by(entry):
            row = rows[change.model, change.key]
            change.revert(row)
            action.change(row)
        awards = tuple(Award(a.character, a.track, -a.amount) for a in entry.report.awards)
        action.log(
            Sequel.UNDO,
            Report(f"Undone: {entry.report.title}", awards=awards),
            audience=entry.audience,
            readers=entry.readers,
            cast=entry.cast,
            about=entry,
            undoable=False,
        )


def _builds_on(later: Entry, entries: list[Entry], changes: list[Change]) -> bool:
    if any(later.about_id == entry.pk for entry in entries):
        return True
    if any(change.path == CREATION and change.key in later.cast for change in changes):
        return True
    return any(ours.overlaps(theirs) for theirs in changes_by(later) for ours in changes)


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
