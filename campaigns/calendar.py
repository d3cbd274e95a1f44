"""Choosing the campaign's calendar."""

from campaigns.commands import Command
from campaigns.log.changes import as_json
from campaigns.log.events import EntryKind
from campaigns.writing import Action
from rules.calendars.model import Calendar
from rules.clock import day_of
from rules.report import Line, Report


class SetCalendar(Command, tag="campaign.set_calendar"):
    """It renames the clock's days, and moves nothing that is on the clock."""

    calendar: Calendar | None = None  # None for plain days.

    def run(self, action: Action) -> None:
        campaign, calendar = action.campaign, as_json(self.calendar)
        if calendar == campaign.calendar:
            return
        # Its parts must fit each other, so undoing one change takes the later ones along.
        action.read(campaign, "calendar")
        campaign.calendar = calendar
        action.change(campaign)
        today = Line(f"Today is {campaign.almanac.full_name(day_of(campaign.clock))}.")
        title = f"{action.member.name} changes the calendar"
        action.log(EntryKind.SETTINGS, Report(title, parts=(today,)))
