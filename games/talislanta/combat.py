"""Attacks and spells."""

from functools import partial
from typing import Any

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import NotFound, find_in
from campaigns.writing import Action
from games.talislanta.choices import Choices, ChosenTerms, find_ability
from play.abilities import odds_on
from play.access import Keys, SomeKeys
from play.moves import AttackTurn, Move, move_or_turn
from rules.abilities.odds import Landings
from rules.outcome import Actor
from rules.refusal import Refusal
from rules.talislanta import action_table, combat, rolls, spells
from rules.talislanta.asks import Terms, opposed_with
from rules.talislanta.house import House
from rules.talislanta.items import Ability, Spell
from rules.talislanta.sheet import Sheet
from rules.words import percent


class Attack(Command, tag="talislanta.attack"):
    for_players = True
    attacker: Key
    action: Key  # One of the sheet's `combat.arms`.
    targets: SomeKeys
    terms: ChosenTerms = ChosenTerms()  # An attack ignores `difficulty` and `opponent`.

    def run(self, action: Action) -> Entry:
        turn, _, terms = self._look_up(action)
        return turn.log_attack(
            combat.attack(action.context, turn.actor, turn.targets, self.action, terms)
        )

    def odds(self, action: Action) -> dict[str, Any]:
        """The first target's defence counts in the chance to hit, unless their dice are hidden."""
        turn, weapon, terms = self._look_up(action)
        house, sheet, first = action.context.house, turn.actor.sheet, turn.others[0]

        def landings(target: Actor[Sheet]) -> Landings:
            tried = rolls.attempt(
                turn.actor, combat.ask_to_hit(sheet, weapon, target, terms), target
            )
            return combat.landings(house, tried.modifier, target, target.sheet.protection)

        ask = combat.ask_to_hit(sheet, weapon, first.actor(), terms)
        if not (known := first.is_held_by(action.viewer) or not first.dice_hidden):
            ask = structs.replace(ask, opponent="")
        return {
            "prospect": odds(house, rolls.attempt(turn.actor, ask, first.actor())),
            "odds": odds_on(turn, weapon, sheet.level_of(weapon), landings),
            "ability": weapon,
            "known": known,
        }

    def _look_up(self, action: Action) -> tuple[AttackTurn, Ability, Terms]:
        turn = AttackTurn(action, self.attacker, self.targets, self.action)
        choices = Choices(action.viewer, [turn.character])
        terms = choices.adjusted(Terms(), self.terms)
        if self.terms.opposing:
            action.viewer.insist_rm()  # A player could choose the target's worst defence.
            terms = opposed_with(terms, find_ability(choices.skills, self.terms.opposing))
        return turn, find_in(combat.arms(turn.actor.sheet), self.action), terms


class CastSpell(Command, tag="talislanta.cast"):
    """In a fight, it takes one of the caster's actions."""

    for_players = True
    caster: Key
    spell: Key
    targets: Keys = ()  # With none, see `spells.cast`.

    def run(self, action: Action) -> Entry:
        move, _ = self._look_up(action)
        outcome = spells.cast(action.context, move.actor, self.spell, move.targets)
        return move.log(EntryKind.SPELL, outcome)

    def odds(self, action: Action) -> dict[str, Any]:
        move, spell = self._look_up(action)
        house, caster = action.context.house, move.actor
        landings = partial(spells.landings, house, caster, spell)
        found: dict[str, Any] = {
            "odds": odds_on(move, spell, caster.sheet.level_of(spell), landings)
        }
        if spell.roll == "casting":
            found["prospect"] = odds(house, rolls.attempt(caster, spells.ask_to_cast(spell)))
        return found

    def _look_up(self, action: Action) -> tuple[Move, Spell]:
        move = move_or_turn(action, self.caster, self.targets)
        spell = find_in(move.actor.sheet.spells, self.spell)
        for target in (other for other in move.others if other != move.character):
            if target.condition.gone:
                raise NotFound
            if not spell.touches_targets or spell.targets.who == "self":
                raise Refusal(f"{spell.name} has no target.")
        return move, spell


def odds(house: House, attempt: rolls.Attempt, intent: str = "") -> Prospect:
    """The chance of success, and of each result on the Action Table."""
    results = action_table.odds(house, attempt.modifier).items()
    return Prospect(
        f"“{intent}” · {attempt.working}" if intent else attempt.working,
        percent(chance := action_table.chance(house, attempt.modifier)),
        tuple((result.value.removesuffix(" success"), f"{p:.0%}") for result, p in results),
        chance,
    )
