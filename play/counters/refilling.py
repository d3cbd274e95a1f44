"""Refilling the counters on every sheet that is in play."""

from typing import Any

from campaigns.writing import Action
from characters.loading import with_sheets
from characters.models import Character
from rules import counters
from rules.counters import Refill
from rules.outcome import Outcome


def refill_sheets(action: Action, outcome: Outcome[Any], when: Refill) -> dict[str, Character]:
    """Add the refills to `outcome`. Returns the rows to record it with."""
    in_play = action.campaign.characters.in_play().order_by("pk")
    rows = {row.key: row for row in with_sheets(action.campaign, in_play)}
    for character in rows.values():
        if any(each.refills == when for _, _, each in counters.held(character.sheet)):
            action.read(character, "refills")
            counters.refill(outcome, character.actor(hidden=not character.is_with_party), when)
    return rows
