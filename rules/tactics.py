"""How combatants act when nobody chooses for them: creatures in a batch, and all in a forecast."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from rules import formulas, resistances
from rules.abilities import costs, using
from rules.abilities.leanings import Leaning, leaning
from rules.abilities.model import Ability, lead
from rules.abilities.odds import Landings, Odds, odds, save_landings
from rules.abilities.plan import Effects
from rules.abilities.results import Damage, Healing
from rules.abilities.using import Arts
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.sheets import OTHER, SPELLS, actions_a_turn
from rules.system import System
from rules.turns import Fight

Act = Callable[[RuleContext[Any], Actor[Any], str, Sequence[Actor[Any]]], Outcome[Any]]


@dataclass(frozen=True, kw_only=True)
class Tactics:
    """What it takes to play a game's abilities with no choices made. Each `str` is an action."""

    system: System[Any, Any]
    arts: Arts[Any, Any]
    attack: Act
    cast: Act  # Any spell or power that is not an attack.
    # The level at which an ability can be used without strain or objection, or None.
    safe_level: Callable[[Any, Any, str], int | None]
    # Roughly the damage to expect from an attack on a target, given its `means`.
    might: Callable[[Any, Actor[Any], str, Actor[Any], float, float], float]
    # How an attack or a casting at a level can go for one target.
    landings: Callable[[Any, Actor[Any], str, int, Actor[Any]], Landings]
    is_worth_a_blow: Callable[[Any], bool]
    # Among how many chosen targets an attack can be divided, as a bow's shots can.
    shots: Callable[[Any, Any, str], int] = lambda house, sheet, action: 1
    has_levels: bool = True  # If not, `level` is always 1.

    # For forecasts. `assumes` ends the sentence about what they take for granted.
    assumes: str
    # House rules that a forecast overrides, so that no blow waits for the RM.
    overrides: Mapping[str, str] = field(default_factory=dict)
    # Applies the blows that are already waiting for the RM.
    land: Callable[[RuleContext[Any], Actor[Any], Actors[Any]], Outcome[Any]] = lambda *_: Outcome(
        ""
    )
    # The units of work that one attack costs for a sheet, which grow with the sheet's size.
    bulk: Callable[[Any], int] = lambda sheet: 120 + len(sheet.skills) + 8 * len(sheet.armour)

    def take_action(
        self, context: RuleContext[Any], fight: Fight, actors: Actors[Any], key: str
    ) -> tuple[Fight, Outcome[Any]]:
        """One of a turn's actions: on the last targets while they stand, and then at random."""
        actor, own = actors[key], fight.combatants[key]
        if own.taken >= actions_a_turn(actor.sheet):  # They have earned one, which takes a choice.
            ended: Outcome[Any] = Outcome("")
            ended.tell(actor, f"{actor.true_name} takes no further action.")
            return fight, ended
        foes = [k for k in fight.opponents(key) if self.is_worth_a_blow(actors[k].sheet)]
        if own.action == OTHER or not foes or not self.system.condition(actor.sheet).able:
            outcome: Outcome[Any] = Outcome("")
            outcome.tell(actor, f"{actor.true_name} makes no attack.")
            return fight, outcome
        for action in self._wanted(fight, actor):
            ability, level = actor.sheet.ability(action), self._level(context.house, actor, action)
            if level is None:
                continue
            if Leaning.HARMS in leaning(ability, context.effects):
                break
            if helped := self._friends(fight, actors, key, ability, level):
                return fight, self.act(context, actor, action, helped)
        else:
            action = ""

        chosen = [k for k in own.targets if k in foes] or [context.dice.pick(foes)]
        action = action or self.strongest(context.house, actor, actors[chosen[0]])
        ability, level = actor.sheet.ability(action), self._level(context.house, actor, action)
        reach = ability.reach(actor.sheet, level or 1)
        shots = self.shots(context.house, actor.sheet, action) if ability.roll == "attack" else 1
        chosen = chosen[: max(reach, shots)]
        while len(chosen) < reach and (rest := [k for k in foes if k not in chosen]):
            chosen.append(context.dice.pick(rest))
        outcome = self.act(context, actor, action, [actors[k] for k in chosen])
        # Only what does damage is kept up, or one sleep spell would be cast for ever.
        last = action if ability.damage else "" if own.action == action else own.action
        return fight.changing(key, action=last, targets=tuple(chosen), level=None), outcome

    def act(
        self,
        context: RuleContext[Any],
        actor: Actor[Any],
        action: str,
        targets: Sequence[Actor[Any]],
    ) -> Outcome[Any]:
        """Use any ability on the sheet, with no modifiers."""
        if actor.sheet.ability(action).roll == "attack":
            return self.attack(context, actor, action, targets)
        if action.startswith(SPELLS):
            return self.cast(context, actor, action, targets)
        return using.use(self.arts, context, actor, action, targets)

    def strongest(self, house: Any, actor: Actor[Any], target: Actor[Any]) -> str:
        """Among those that can be paid for. Protection is ignored, as it may be a secret."""

        def might(action: str) -> float:
            if (level := self._level(house, actor, action)) is None:
                return -inf
            ability: Ability = actor.sheet.ability(action)
            first, rest = means(ability, actor.sheet, level, target.sheet)
            if ability.roll == "attack":
                return self.might(house, actor, action, target, first, rest)
            chance = 1 if ability.roll == "none" else 0.5
            return chance * (first + rest) * ability.reach(actor.sheet, level)

        return max(self.chosen_freely(actor.sheet), key=might)

    @staticmethod
    def chosen_freely(sheet: Any) -> list[str]:
        """The actions that are taken without a routine: what does damage, and is not used up."""
        return [
            action
            for action, ability in sheet.offered.items()
            if (ability.damage and not ability.cost.consumed and ability.targets.who != "self")
            and not (sheet.nature.weapons_only and action.startswith(SPELLS))
            and not ability.is_free
        ]

    def odds(
        self,
        house: Any,
        user: Actor[Any],
        action: str,
        target: Actor[Any],
        known: Effects,
        level: int | None = None,
    ) -> Odds | None:
        """Of any ability on the user's sheet, with no modifiers. An attack's are for one shot."""
        ability = user.sheet.ability(action)
        level = level or user.sheet.level_of(ability)
        if ability.roll in ("attack", "casting"):
            landings = self.landings(house, user, action, level, target)
        else:
            landings = save_landings(self.arts, house, ability, target)
        return odds(self.system, using.unrolled(user, ability, level), landings, target, known)

    def _wanted(self, fight: Fight, actor: Actor[Any]) -> Iterator[str]:
        """What was declared for this turn, the routine's step, and what they did last."""
        own, routine = fight.combatants[actor.key], actor.sheet.nature.routine
        if own.declared:
            yield own.action
        yield from routine[own.taken : own.taken + 1]
        if (last := actor.sheet.ability(own.action)) and last.damage:
            yield own.action

    def _level(self, house: Any, actor: Actor[Any], action: str) -> int | None:
        """None if it is gone, or cannot be used safely or paid for."""
        if (ability := actor.sheet.ability(action)) is None:
            return None
        level = self.safe_level(house, actor.sheet, action)
        return None if level is None or costs.lacking(actor.sheet, ability, level) else level

    def _friends(
        self, fight: Fight, actors: Actors[Any], key: str, ability: Ability, level: int
    ) -> list[Actor[Any]]:
        """Whom to help: the worst hurt if it heals, and otherwise the user first."""
        actor, side = actors[key], fight.combatants[key].side
        seen = (k for k, c in fight.combatants.items() if c.side == side and not c.hidden)
        keys = [key] if ability.targets.who == "self" else dict.fromkeys([key, *seen])
        friends = [actors[k] for k in keys if not self.arts.body.gone(actors[k].sheet)]
        if ability.does(Healing) and ability.touches_targets:
            health = {each.key: self._health(each.sheet) for each in friends}
            friends = sorted((f for f in friends if health[f.key] < 1), key=lambda f: health[f.key])
        return friends[: ability.reach(actor.sheet, level)]

    def _health(self, sheet: Any) -> float:
        return min(vital.current / max(1, vital.full) for vital in self.system.vitals(sheet))


def means(ability: Ability, sheet: Any, level: int, target: Any = None) -> tuple[float, float]:
    """The mean of an ability's leading damage, and of all the rest, against a target's traits."""
    first, found = lead(ability.results, is_attack=True), [0.0, 0.0]
    for place, result in enumerate(ability.results):
        if isinstance(result, Damage) and result.to == "target":
            sources = resistances.sources(target) if target and result.kind else ()
            factor = resistances.after(2, resistances.response(sources, result.kind)) / 2
            amount = formulas.filled(result.amount, sheet, level)
            found[place != first] += factor * formulas.mean(amount)
    return found[0], found[1]
