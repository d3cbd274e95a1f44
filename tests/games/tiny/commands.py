from typing import Annotated

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.log.events import EntryKind
from play.access import SomeKeys
from play.moves import AttackTurn, Move
from rules.outcome import Outcome
from rules.words import percent
from tests.games.tiny import rules


class Attack(Command, tag="tiny.attack"):
    for_players = True
    attacker: Key
    action: Key
    targets: SomeKeys

    def run(self, action):
        turn = AttackTurn(action, self.attacker, self.targets[:1], self.action)
        return turn.log_attack(rules.attack(action.context, turn.actor, turn.targets[0]))

    def odds(self, action):
        ask = rules.Ask(target=action.context.house.to_hit)
        return {"prospect": Prospect(ask.title, percent(rules.chance(ask)))}


class Wound(Command, tag="tiny.wound"):
    character: Key
    points: Annotated[int, Meta(ge=1, le=20, title="Grit lost")]

    def run(self, action):
        move = Move(action, self.character)
        outcome = rules.wound(Outcome(f"{move.actor.name} is hurt"), move.actor, self.points)
        return move.log(EntryKind.WOUND, outcome)
