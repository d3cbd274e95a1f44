"""Using an ability that has a save or no roll, and the odds of any ability on its targets."""

from collections.abc import Callable
from typing import Any

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play import aiming
from play.access import Keys
from play.moves import Move, move_or_turn
from rules import formulas
from rules.abilities import using
from rules.abilities.model import Ability
from rules.abilities.odds import Landings, Odds, odds, save_chance, save_landings
from rules.outcome import Actor
from rules.refusal import Refusal
from rules.sheets import SPELLS
from rules.tactics import Tactics


def tactics_of(viewer: Viewer) -> Tactics:
    if (tactics := GAMES[viewer.campaign.game].tactics) is None:
        raise NotFound
    return tactics


def odds_on(
    move: Move, ability: Ability, level: int, landings: Callable[[Actor[Any]], Landings]
) -> list[tuple[str, Odds | None]]:
    """By name. They give away wounds, armour and traits, so only a sheet's holder gets them."""
    viewer, use = move.action.viewer, using.unrolled(move.actor, ability, level)
    held = [target for target in move.others if target.is_held_by(viewer)]
    is_unknown = any(formulas.is_unknown(each.formula) for each in ability.results)
    if is_unknown or not (held and ability.touches_targets):
        return []
    system, known = viewer.campaign.system, aiming.known_effects(viewer)
    arts, house = tactics_of(viewer).arts, move.action.context.house

    def on(target: Actor[Any]) -> Odds | None:
        found = odds(system, use, landings(target), target, known)
        return found and found._replace(hindrance=save_chance(arts, house, ability, target)[1])

    return [(target.name, on(target.actor())) for target in held]


class UseAbility(Command, tag="ability.use"):
    """Gear, or anything else that is no attack and no spell. Unless free, it takes an action."""

    for_players = True
    character: Key
    thing: Key  # An action, such as "gear:healing potion".
    targets: Keys = ()  # Characters' keys, or `aiming.NOBODY`. With none, it is for its user.
    where: Key = ""  # The part of the body to hurt or heal, in a game that has them.

    def run(self, action: Action) -> Entry:
        move, ability = self._look_up(action)
        if not (ability.is_free and action.viewer.is_rm):
            GAMES[action.campaign.game].insist_able(action.context, move.actor)
        arts, is_gear = tactics_of(action.viewer).arts, self.thing.startswith("gear:")
        outcome = using.use(
            arts, action.context, move.actor, self.thing, move.targets, where=self.where
        )
        if ability.damage or not all(isinstance(each, int) for each in ability.amounts):
            for character in move.cast:
                action.read(character, "abilities", "arms")
        return move.log(EntryKind.ITEM if is_gear else EntryKind.POWER, outcome)

    def odds(self, action: Action) -> dict[str, Any]:
        move, ability = self._look_up(action)
        arts, house = tactics_of(action.viewer).arts, action.context.house
        level = move.actor.sheet.level_of(ability)
        return {
            "odds": odds_on(move, ability, level, lambda t: save_landings(arts, house, ability, t))
        }

    def _look_up(self, action: Action) -> tuple[Move, Ability]:
        if self.where and self.where not in tactics_of(action.viewer).arts.body.places:
            raise NotFound
        aimed_at = [key for key in self.targets or [self.character] if key != aiming.NOBODY]
        means = "" if self.thing.startswith("gear:") else self.thing  # Gear needs no declaring.
        move = Move(action, self.character, aimed_at)
        ability = None if self.thing.startswith(SPELLS) else move.actor.sheet.ability(self.thing)
        if ability is None:
            raise Refusal(f"{move.actor.name} no longer has that.")
        if not ability.is_free:
            move = move_or_turn(action, self.character, aimed_at, means)
        is_for_others = any(other != move.character for other in move.others)
        if is_for_others and (ability.targets.who == "self" or not ability.touches_targets):
            raise Refusal(f"{ability.name} cannot be used on someone else.")
        if not self.targets:
            aiming.insist_safe_for_user(action.viewer, ability)
        return move, ability
