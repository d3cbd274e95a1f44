"""Moving the campaign's clock."""

from collections.abc import Sequence
from typing import Any

from campaigns.writing import Action
from characters.models import Character
from characters.outcomes import record
from rules import clock
from rules.outcome import Outcome


def pass_time(action: Action, seconds: int) -> None:
    then = clock.date(action.campaign.clock + seconds)
    outcome: Outcome[Any] = Outcome(f"The clock moves on {clock.span(seconds)}, to {then}")
    outcome.seconds = seconds
    record(action, "time", outcome, [])


def insist_peace(action: Action) -> None:
    if action.campaign.fight:
        action.referee.object("Nobody can rest during a fight. End it or pause it first.")


def log_rest(action: Action, outcome: Outcome[Any], resting: Sequence[Character]) -> None:
    record(action, "rest", outcome, resting)
