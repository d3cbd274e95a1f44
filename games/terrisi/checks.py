"""Rolls from the sheet."""

from typing import Any

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.models import Audience, Entry
from campaigns.refusals import Invalid, find_in
from campaigns.writing import Action
from characters import catalogue
from play import calls
from play.moves import Move
from rules.terrisi import checks
from rules.terrisi.checks import Ask
from rules.terrisi.rolls import Percentile, Pool
from rules.words import percent


class RollCheck(Command, tag="terrisi.check"):
    """Roll an attribute, or a skill that is on the sheet or in the catalogue."""

    for_players = True
    character: Key
    ask: Ask
    audience: Audience

    def run(self, action: Action) -> Entry:
        move, ask = Move(action, self.character), self.ask
        if ask.kind == "fate":
            raise Invalid("Choose an attribute or a skill.")
        if ask.skill:
            skills = catalogue.shelves(action.viewer, "skill")["skill"] | move.actor.sheet.skills
            ask = structs.replace(ask, skill=find_in(skills, ask.skill.key).ref)
        return move.log_check(checks.check(action.context, move.actor, ask), self.audience)

    def odds(self, action: Action) -> dict[str, Any]:
        move = Move(action, self.character)
        return {"prospect": calls.prospect(move.table, action.viewer, move.character, self.ask)}


def prospect_of(roll: Pool | Percentile) -> Prospect:
    terms = roll.terms if isinstance(roll, Pool) else f"Percentile dice, {roll.terms}"
    return Prospect(terms, percent(roll.chance), odds=roll.chance)
