"""Moving the campaign's clock."""

from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from play.recording import record
from rules import clock
from rules.outcome import Outcome


class MoveClock(Command, tag="clock.move"):
    seconds: Annotated[int, Meta(ge=1, le=clock.LONGEST_WAIT)]
    unit: int | None = None  # What the RM counted in, as seconds, for the card to count in too.

    def run(self, action: Action) -> Entry:
        then = action.campaign.almanac.date(action.campaign.clock + self.seconds)
        span = clock.span(self.seconds, self.unit)
        outcome: Outcome[Any] = Outcome(f"The clock moves on {span}, to {then}")
        outcome.seconds = self.seconds
        return record(action, EntryKind.TIME, outcome)
