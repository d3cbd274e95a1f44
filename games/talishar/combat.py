"""Attacks and powers."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.refusals import NotFound
from campaigns.writing import Action
from play import aiming
from play.abilities import odds_on
from play.access import Keys, SomeKeys
from play.moves import AttackTurn, Modifier, Move, Turn, move_or_turn
from rules import things
from rules.abilities.leanings import is_safe_for_user
from rules.talishar import arms, checks, combat, powers
from rules.talishar.asks import Task
from rules.talishar.house import House
from rules.talishar.items import MAX_LEVEL
from rules.talishar.sheet import Sheet
from rules.talishar.strain import allowance_left, strain

Level = Annotated[int, Meta(ge=1, le=MAX_LEVEL)]


class Attack(Command, tag="talishar.attack"):
    for_players = True
    attacker: Key
    action: Key  # A weapon, or a power that attacks.
    targets: SomeKeys
    level: Level | None = None  # Of a power, if not its own.
    situation: Modifier = 0  # Added to the damage.
    cover: Modifier = 0  # Added to each target's protection.

    def run(self, action: Action) -> Entry:
        turn = AttackTurn(action, self.attacker, self.targets, self.action)
        sheet = turn.actor.sheet
        blow = _one_of(arms.attacks(sheet), sheet, self.action, self.level)
        outcome = combat.attack(
            action.context, turn.actor, blow, turn.targets, self.situation, self.cover
        )
        lowered = blow.power and blow.level < arms.strike(sheet, self.action).level
        return turn.log_attack(outcome, self.level if lowered else None)

    def odds(self, action: Action) -> dict[str, Any]:
        turn = AttackTurn(action, self.attacker, self.targets, self.action)
        house, sheet = action.context.house, turn.actor.sheet
        blow = _one_of(arms.attacks(sheet), sheet, self.action, self.level)
        terms = self.situation, self.cover
        odds = odds_on(
            turn, blow.ability, blow.level, lambda t: combat.landings(house, blow, t, *terms)
        )
        harmless = blow.is_harmless(house, self.situation)
        return _costs(house, sheet, blow) | {"odds": odds, "harmless": harmless, "attacks": True}


class UsePower(Command, tag="talishar.power"):
    """In a fight, a power takes the caster's turn. Outside one, it needs a check at `task`."""

    for_players = True
    caster: Key
    action: Key
    targets: Keys = ()
    level: Level | None = None
    task: Task = Task()

    def run(self, action: Action) -> Entry:
        move, casting, task = self._look_up(action)
        called = action.viewer.is_rm
        outcome = powers.use(
            action.context, move.actor, casting, move.targets, task=task, called=called
        )
        return move.log(EntryKind.POWER, outcome, Audience.PUBLIC)

    def odds(self, action: Action) -> dict[str, Any]:
        move, casting, task = self._look_up(action)
        house, sheet, power = action.context.house, move.actor.sheet, casting.power
        assert power is not None
        odds = _costs(house, sheet, casting)
        if not self.targets and power.touches_targets:
            is_safe = is_safe_for_user(power, aiming.known_effects(action.viewer))
            odds["unaimed"] = "user" if is_safe else "nobody"
        if task is not None and powers.takes_a_check(power):
            odds["test"] = checks.challenge(house, sheet, powers.school_trait(sheet, power), task)
        odds["rolls"] = power.roll == "casting" and not powers.is_sure(power)
        if power.roll != "attack":
            landings = partial(powers.landings, house, move.actor, casting, task=task)
            odds["odds"] = odds_on(move, power, casting.level, landings)
        return odds

    def _look_up(self, action: Action) -> tuple[Move, arms.Strike, int | None]:
        """The move, the power, and the task level to beat. A fight has no task level."""
        move = move_or_turn(action, self.caster, self.targets, self.action)
        sheet, fighting = move.actor.sheet, isinstance(move, Turn)
        casting = _one_of(castings(sheet, fighting=fighting), sheet, self.action, self.level)
        if fighting or not casting.power:
            return move, casting, None
        return move, casting, self.task.faced_by(powers.school_trait(sheet, casting.power))


def castings(sheet: Sheet, *, fighting: bool) -> list[arms.Strike]:
    """The powers for `UsePower`. In a fight, one that attacks is an `Attack` instead."""
    attacks = {blow.action for blow in arms.attacks(sheet)} if fighting else set()
    usable = (arms.POWER + key for key, _ in things.by_name(sheet.powers))
    return [arms.strike(sheet, action) for action in usable if action not in attacks]


def _one_of(
    offered: Sequence[arms.Strike], sheet: Sheet, action: str, level: int | None
) -> arms.Strike:
    if all(each.action != action for each in offered):
        raise NotFound
    return arms.strike(sheet, action, level)


def _costs(house: House, sheet: Sheet, strike: arms.Strike) -> dict[str, Any]:
    costs: dict[str, Any] = {
        "strike": strike,
        "ability": strike.ability,
        "hit": arms.hit_chance(house, strike.dice),
    }
    if strike.power:
        costs["left"] = max(0, allowance_left(sheet, strike.power.school))
        costs["strain"] = strain(house, sheet, strike.power.school, strike.level)
    return costs
