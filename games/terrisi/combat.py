"""Attacks, and the GM's placing of their hits."""

from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from games.terrisi.wounds import Wounds
from play.abilities import odds_on
from play.access import SomeKeys
from play.moves import AttackTurn, Move
from rules.terrisi import arms, combat, fate
from rules.terrisi.items import Location

MAX_MODIFIER = 4


class Attack(Command, tag="terrisi.attack"):
    for_players = True
    attacker: Key
    action: Key  # One of the sheet's `arms.weapons`.
    targets: SomeKeys
    shots: Annotated[int, Meta(ge=1, le=combat.MAX_SHOTS)] | None = None  # Or all that it allows.
    modifier: Annotated[int, Meta(ge=-MAX_MODIFIER, le=MAX_MODIFIER)] = 0

    def run(self, action: Action) -> Entry:
        turn = AttackTurn(action, self.attacker, self.targets, self.action)
        outcome = combat.attack(
            action.context, turn.actor, self.action, turn.targets, self.shots, self.modifier
        )
        return turn.log_attack(outcome)

    def odds(self, action: Action) -> dict[str, Any]:
        turn = AttackTurn(action, self.attacker, self.targets, self.action)
        strike = arms.strike(action.context.house, turn.actor.sheet, self.action)
        strike = strike._replace(shots=self.shots or strike.shots)
        # The number needed gives away Dexterity, which the turn order shows unless dice are hidden.
        pools = [
            (target.name, strike.against(target.sheet, self.modifier))
            for target in turn.others
            if target.is_held_by(action.viewer) or not target.actor().dice_hidden
        ]
        control = strike.weapon.curse and fate.control(turn.actor.sheet, strike.weapon.curse)
        landings = partial(combat.landings, strike, modifier=self.modifier)
        odds = odds_on(turn, strike.weapon, 1, landings)
        return {"strike": strike, "pools": pools, "control": control, "odds": odds}


class PlaceHit(Command, tag="terrisi.place-hit"):
    """Place the oldest of the hits that are waiting."""

    character: Key
    location: Location
    wounds: Wounds | None = None  # In place of the number that the rules suggest.

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        outcome = combat.place(
            action.context, move.actor, self.location, self.wounds, move.combatants
        )
        return move.log_decision(EntryKind.WOUND, outcome)


class PlaceHitsByDice(Command, tag="terrisi.place-hits-by-dice"):
    character: Key

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        outcome = combat.place_by_dice(action.context, move.actor, move.combatants)
        return move.log_decision(EntryKind.WOUND, outcome)
