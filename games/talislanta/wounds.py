"""Damage that waits for the GM, death and rest."""

from typing import Annotated, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from play.access import SomeKeys
from play.moves import Move, resting
from rules.talislanta import wounds
from rules.talislanta.items import MAX_POINTS

Points = Annotated[int, Meta(ge=0, le=MAX_POINTS)]


class RuleOnDamage(Command, tag="talislanta.damage"):
    """Deal `points` instead of the `seen` suggestion. Damage suggested since still waits."""

    character: Key
    points: Points
    seen: Annotated[int, Meta(ge=1)] | None = None

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        decided = self.points, self.seen, move.combatants
        outcome = wounds.rule_on_damage(action.context, move.actor, *decided)
        return move.log_decision(EntryKind.WOUND, outcome)


class Decide(Command, tag="talislanta.decide"):
    """Accept the suggested damage, or declare someone dead or revived."""

    character: Key
    ruling: Literal["accept", "dead", "revived"]

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        match self.ruling:
            case "accept":
                outcome = wounds.rule_on_damage(action.context, move.actor, others=move.combatants)
            case "dead":
                outcome = wounds.declare_dead(move.actor)
            case "revived":
                outcome = wounds.revive(move.actor)
        return move.log_decision(EntryKind.WOUND, outcome)


class Rest(Command, tag="talislanta.rest"):
    who: SomeKeys
    points: Points | None = None  # What each regains. By default, what the house rule gives.

    def run(self, action: Action) -> Entry:
        group = resting(action, self.who)
        return group.log(EntryKind.REST, wounds.rest(action.context, group.actors, self.points))
