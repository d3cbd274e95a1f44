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
from rules.talislanta import action_table, combat, more_actions, rolls, spells, tiring
from rules.talislanta.asks import Magnitude, Terms, opposed_with
from rules.talislanta.house import House
from rules.talislanta.items import Ability, Level, Spell
from rules.talislanta.sheet import Sheet
from rules.words import listed, percent


class Attack(Command, tag="talislanta.attack"):
    for_players = True
    attacker: Key
    action: Key  # One of the sheet's `combat.arms`.
    targets: SomeKeys
    terms: ChosenTerms = ChosenTerms()  # An attack ignores `difficulty` and `opponent`.

    def run(self, action: Action) -> Entry:
        turn, _, terms = self._look_up(action)
        return turn.log_attack(
            combat.attack(action.context, turn.actor, turn.targets, self.action, terms, turn.taken)
        )

    def odds(self, action: Action) -> dict[str, Any]:
        """A target's defence counts in the chance to hit, unless their dice are hidden."""
        turn, weapon, terms = self._look_up(action)
        house, sheet = action.context.house, turn.actor.sheet
        burdens = more_actions.burdens(house, sheet, turn.taken)

        def landings(target: Actor[Sheet]) -> Landings:
            tried = rolls.attempt(
                turn.actor, combat.ask_to_hit(sheet, weapon, target, terms), target, burdens
            )
            return combat.landings(house, tried.modifier, target, target.sheet.protection)

        each, known = [], True
        for target in turn.others:
            ask = combat.ask_to_hit(sheet, weapon, target.actor(), terms)
            if target.dice_hidden and not target.is_held_by(action.viewer):
                ask, known = structs.replace(ask, opponent=""), False
            tried = rolls.attempt(turn.actor, ask, target.actor(), burdens)
            each.append((target.name, odds(house, tried)))
        return {
            "prospect": each[0][1],
            "prospects": each,
            "odds": odds_on(turn, weapon, sheet.level_of(weapon), landings),
            "ability": weapon,
            "known": known,
            "is_further": any(burdens.values()),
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
    level: Level | None = None  # With none, see `spells.level_for`.
    bonus: Magnitude = 0
    penalty: Magnitude = 0

    def run(self, action: Action) -> Entry:
        move, _ = self._look_up(action)
        sheet = move.actor.sheet
        # Below the allowance, one spell more or less before it would have made no difference.
        if action.context.house.tiring and tiring.spells(sheet) >= tiring.allowance(sheet):
            action.read(move.character, "tiring")
        how: dict[str, Any] = {"level": self.level, "terms": self._terms, "taken": move.taken}
        outcome = spells.cast(action.context, move.actor, self.spell, move.targets, **how)
        return move.log(EntryKind.SPELL, outcome)

    def odds(self, action: Action) -> dict[str, Any]:
        move, spell = self._look_up(action)
        house, caster = action.context.house, move.actor
        level = spells.level_for(house, caster.sheet, spell, self.level, move.taken)
        tried = spells.attempt(house, caster, spell, level, self._terms, move.taken)
        landings = partial(spells.landings, house, spell, tried.modifier)
        found: dict[str, Any] = {"odds": odds_on(move, spell, level, landings), "level": level}
        if spell.roll == "casting":
            found["prospect"] = odds(house, tried)
        rules = {
            "choosing a level": spell.chooses_level,
            "further actions": more_actions.penalty(house, caster.sheet, move.taken),
            "tiring": house.tiring,
        }
        if used := [name for name, applies in rules.items() if applies]:
            found["outside"] = f"From outside the rulebook: {listed(used)}."
        return found

    @property
    def _terms(self) -> Terms:
        return Terms(bonus=self.bonus, penalty=self.penalty)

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
