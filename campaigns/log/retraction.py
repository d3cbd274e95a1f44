"""Undoing an entry that disclosed something also takes back what it told the players.

The log never changes, so the entry gets a withdrawal, whose `result` is read in its place.
"""

from collections.abc import Iterator

from django.dispatch import Signal

from campaigns.log.events import EntryKind
from campaigns.log.wording import title_about
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from rules.report import RM, Line, Report

# Sent with a public `entry`. If its title gave a secret away, a receiver returns a safe one.
retracting = Signal()


def retract(action: Action, entries: list[Entry]) -> dict[int, Report]:
    """Call this before undoing the entries. Returns any replacement reports, by entry id."""
    reports = {}
    for entry in entries:
        if entry.audience == Audience.PUBLIC and (left := _undisclosed(entry)):
            for each, report in _with_sequels(action, entry, left):
                note = Report("What this disclosed was taken back.")
                action.log(EntryKind.WITHDRAWAL, note, about=each, result=report, undoable=False)
                reports[each.pk] = report
    return reports


def _undisclosed(entry: Entry) -> Report | None:
    """A report without the disclosure. It keeps its XP, for the undo to subtract."""
    was = entry.report
    if entry.kind == EntryKind.REVEAL:
        return Report("A roll was revealed.", awards=was.awards)
    for _, title in retracting.send(Entry, entry=entry):
        if title:
            texts = [was.title, *(part.text for part in was.parts if isinstance(part, Line))]
            for_the_rm = tuple(Line(text, seen_by=RM) for text in texts if text != title)
            return Report(title, parts=for_the_rm, awards=was.awards)
    return None


def _with_sequels(action: Action, entry: Entry, report: Report) -> Iterator[tuple[Entry, Report]]:
    """A ruling on the entry quotes its title, and so does an undo of that ruling."""
    yield entry, report
    for sequel in entry.sequels.exclude(kind=EntryKind.WITHDRAWAL).order_by("number"):
        title = title_about(sequel.kind, report.title, action.system.referee)
        yield from _with_sequels(action, sequel, Report(title, awards=sequel.report.awards))
