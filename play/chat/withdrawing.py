"""Withdrawing messages. The log is append-only, so a withdrawal is an entry that hides another."""

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.log.cards import may_withdraw
from campaigns.log.events import EntryKind
from campaigns.log.wording import dice_alone, title_about
from campaigns.models import Entry
from campaigns.refusals import Forbidden
from campaigns.writing import NOTED, Action
from play.access import entry_of
from play.chat import talk
from play.signals import withdrawn
from rules.report import Report


class Withdraw(Command, tag="entry.withdraw"):
    for_players = True
    entry: Key

    def run(self, action: Action) -> None:
        entry = entry_of(action.viewer, self.entry)
        if not may_withdraw(action.viewer, entry):
            raise Forbidden("Only words can be withdrawn, and only your own.")
        withdraw(action, entry)


def withdraw(action: Action, entry: Entry) -> None:
    """A message is withdrawn with its corrections. A roll stays, and loses only its text."""
    if entry.kind == EntryKind.REVEAL and entry.about:
        entry = entry.about
    if entry.sequels.filter(kind=EntryKind.WITHDRAWAL).exists():
        return
    if entry.kind == EntryKind.DICE:
        _restate(action, entry, dice_alone(entry.report, entry.author.name))
        return
    for each in [*entry.sequels.filter(kind=EntryKind.CORRECTION), entry]:
        talk.amend(action, EntryKind.WITHDRAWAL, Report("A message was withdrawn."), each, NOTED)
    withdrawn.send(Entry, action=action, entry=entry)


def _restate(action: Action, entry: Entry, report: Report) -> None:
    """Replace the entry's report, and retitle each reveal, ruling and undo of that entry."""
    note = Report("The words of a roll were withdrawn.")
    talk.amend(action, EntryKind.WITHDRAWAL, note, entry, NOTED, result=report)
    # A reveal that was undone has lost its words already, and its dice with them.
    for sequel in entry.sequels.unwithdrawn().order_by("number"):
        told = sequel.report
        if sequel.kind == EntryKind.REVEAL:
            told = dice_alone(told, entry.author.name)
        title = title_about(sequel.kind, report.title, action.system.referee)
        _restate(action, sequel, structs.replace(told, title=title))
