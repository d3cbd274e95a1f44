"""Attacks and spells."""

from typing import Any

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import NotFound, find_in
from campaigns.writing import Action
from games.talislanta.choices import Choices, ChosenTerms, find_ability
from play.moves import AttackTurn, move_or_turn
from rules.refusal import Refusal
from rules.talislanta import action_table, combat, rolls, spells
from rules.talislanta.asks import Terms, opposed_with
from rules.talislanta.house import House
from rules.talislanta.items import Weapon
from rules.words import percent


class Attack(Command, tag="talislanta.attack"):
    for_players = True
    attacker: Key
    action: Key  # One of the sheet's `combat.arms`.
    target: Key
    terms: ChosenTerms = ChosenTerms()  # An attack ignores `difficulty` and `opponent`.

    def run(self, action: Action) -> Entry:
        turn, _, terms = self._look_up(action)
        outcome = combat.attack(action.context, turn.actor, turn.targets[0], self.action, terms)
        return turn.log_attack(outcome)

    def odds(self, action: Action) -> dict[str, Any]:
        """The odds count the target's defence, unless the target's dice are hidden."""
        turn, weapon, terms = self._look_up(action)
        [target] = turn.others
        ask = combat.ask_to_hit(weapon, target.actor(), terms)
        if not (known := target.is_held_by(action.viewer) or not target.dice_hidden):
            ask = structs.replace(ask, opponent="")
        prospect = odds(action.context.house, rolls.attempt(turn.actor, ask, target.actor()))
        return {"prospect": prospect, "weapon": weapon, "known": known}

    def _look_up(self, action: Action) -> tuple[AttackTurn, Weapon, Terms]:
        turn = AttackTurn(action, self.attacker, [self.target], self.action)
        choices = Choices(action.viewer, [turn.character])
        terms = choices.adjusted(Terms(), self.terms)
        if self.terms.opposing:
            action.viewer.insist_rm()  # A player could choose the target's worst defence.
            terms = opposed_with(terms, find_ability(choices.skills, self.terms.opposing))
        return turn, find_in(combat.arms(turn.actor.sheet), self.action), terms


class CastSpell(Command, tag="talislanta.cast"):
    """In a fight, it takes the caster's turn."""

    for_players = True
    caster: Key
    spell: Key
    target: Key = ""  # With none, see `spells.cast`.

    def run(self, action: Action) -> Entry:
        move = move_or_turn(action, self.caster, [self.target or self.caster])
        spell, [target] = find_in(move.actor.sheet.spells, self.spell), move.others
        if target != move.character and target.condition.gone:
            raise NotFound
        if target != move.character and not spell.terms:
            raise Refusal(f"{spell.name} has no target.")
        aimed_at = move.targets[0] if self.target else None
        outcome = spells.cast(action.context, move.actor, self.spell, aimed_at)
        return move.log(EntryKind.SPELL, outcome)


def odds(house: House, attempt: rolls.Attempt, intent: str = "") -> Prospect:
    """The chance of success, and of each result on the Action Table."""
    results = action_table.odds(house, attempt.modifier).items()
    return Prospect(
        f"“{intent}” · {attempt.working}" if intent else attempt.working,
        percent(chance := action_table.chance(house, attempt.modifier)),
        tuple((result.value.removesuffix(" success"), f"{p:.0%}") for result, p in results),
        chance,
    )
