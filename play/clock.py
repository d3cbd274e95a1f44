"""Moving the campaign's clock."""

from typing import Any

from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from play.timekeeping import record
from rules import clock
from rules.outcome import Outcome


def pass_time(action: Action, seconds: int) -> Entry:
    then = clock.date(action.campaign.clock + seconds)
    outcome: Outcome[Any] = Outcome(f"The clock moves on {clock.span(seconds)}, to {then}")
    outcome.seconds = seconds
    return record(action, None, EntryKind.TIME, outcome, [])
