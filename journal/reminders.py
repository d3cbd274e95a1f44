"""Reminders on the game clock. Nothing is logged until one is due."""

from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.changes import changes_by
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import find
from campaigns.writing import Action
from journal import access, table_cache
from journal.models import Reminder
from rules.clock import LONGEST_WAIT
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import RM

MOST_WAITING = 200
TEXT_LENGTH = 200


class SetReminder(Command, tag="reminder.set"):
    text: Annotated[str, Meta(min_length=1, max_length=TEXT_LENGTH)]
    due: int
    page: Key = ""

    def run(self, action: Action) -> Reminder:
        campaign = action.campaign
        if self.page:
            access.visible(action.viewer, self.page)
        if self.due <= campaign.clock:
            now = campaign.almanac.date(campaign.clock)
            raise Refusal(f"It is {now} already. Choose a later time.")
        if self.due > campaign.clock + LONGEST_WAIT:
            raise Refusal("That is over ten years away.")
        if (
            campaign.reminders.filter(void=False).exclude(status=Reminder.Status.DONE).count()
            >= MOST_WAITING
        ):
            raise Refusal(f"{MOST_WAITING} reminders can wait at once. Strike some out first.")
        table_cache.changed(campaign)
        return campaign.reminders.create(text=self.text, due=self.due, page=self.page)


class StrikeReminder(Command, tag="reminder.strike"):
    key: Key
    back: bool = False  # Put it back instead.

    def run(self, action: Action) -> Reminder:
        reminder = find(action.campaign.reminders.filter(void=False), key=self.key)
        has_come = reminder.due <= action.campaign.clock
        unstruck = Reminder.Status.DUE if has_come else Reminder.Status.WAITING
        reminder.status = unstruck if self.back else Reminder.Status.DONE
        reminder.save(update_fields=["status"])
        table_cache.changed(action.campaign)
        return reminder


def mark_due(action: Action, outcome: Outcome[Any], **kwargs: Any) -> None:
    """Mark the reminders that the clock has just passed, in the log entry that moved it."""
    campaign = action.campaign
    passed = range(campaign.clock - outcome.seconds + 1, campaign.clock + 1)
    if any(each.due in passed for each in table_cache.of(campaign).reminders):
        waiting = campaign.reminders.filter(status=Reminder.Status.WAITING)
        for reminder in waiting.filter(due__lte=campaign.clock):
            reminder.status = Reminder.Status.DUE
            action.change(reminder)
            due = campaign.almanac.date(reminder.due)
            outcome.note(f"Reminder, for {due}: {reminder.text}", seen_by=RM)
        table_cache.changed(campaign)


def remind_now(action: Action, text: str, page: str = "", **kwargs: Any) -> None:
    """Raise a reminder in the next entry, so that undoing that takes it away."""
    campaign = action.campaign
    action.add(
        Reminder(text=text[:TEXT_LENGTH], due=campaign.clock, page=page, status=Reminder.Status.DUE)
    )
    table_cache.changed(campaign)


def follow_undo(action: Action, entries: list[Entry], **kwargs: Any) -> None:
    """Undoing a ruling brings entries back, and those may have raised reminders too."""
    models = {change.model for entry in entries for change in changes_by(entry)}
    if Reminder._meta.label_lower in models or entries[0].kind == EntryKind.RULING:
        table_cache.changed(action.campaign)
