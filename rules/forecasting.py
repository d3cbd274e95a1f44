"""How a fight is likely to go, found by letting a game's real rules play it many times."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import sqrt
from random import Random
from typing import Any

from msgspec import structs

from rules import effects, ticking, turns
from rules.abilities.results import Inflict, Ward, Words
from rules.counters import COUNTER
from rules.creatures import Shelves
from rules.dice import Dice
from rules.fields import Record
from rules.outcome import EVERY_OBJECTION, Actor, Actors, Outcome, RuleContext
from rules.refusal import Refusal
from rules.sheets import OTHER, UNARMED, actions_a_turn
from rules.tactics import Tactics
from rules.turns import Fight, Side
from rules.words import listed

MAX_ROUNDS = 50
MOST_NAMED = 4  # Of one combatant's things that are left out.
# Work is counted, not timed, so that a forecast is the same on any machine. A die is one unit.
BUDGET = 8_000_000
STEP = 40  # An initiative roll, an attack or a defence, apart from its dice.

ASSUMED = (
    "Everyone follows their routine, or else uses what they declared or their strongest ability, "
    "on an opponent picked at random, and keeps at that opponent until one of them falls. Costs "
    "are paid, nobody strains, and effects tick and end. Nobody flees or strikes the fallen, the "
    "hidden show themselves at the start, and an area catches its usual number. {}, and a fight "
    f"that outlasts {MAX_ROUNDS} more rounds is undecided. Players who think will do better."
)


class Estimate(Record, frozen=True):
    chance: float
    margin: float  # Half the width of the 95% confidence interval.


class Risk(Record, frozen=True):
    key: str
    name: str
    fall: Estimate  # Unconscious or dead.
    die: Estimate


class Forecast(Record, frozen=True):
    fights: int  # How many were played: fewer than `wanted` if the budget ran out.
    wanted: int
    win: Estimate
    undecided: float
    rounds: float  # The mean number of rounds left.
    risks: tuple[Risk, ...]
    tactics: str
    left_out: tuple[str, ...]  # What it does not play, by combatant.


def estimate(times: int, fights: int) -> Estimate:
    """The margin reaches the far end of Wilson's interval, so that it is not 0 at 0% or 100%."""
    chance, z2 = times / fights, 1.96**2
    centre = (times + z2 / 2) / (fights + z2)
    spread = sqrt(z2 * (times * (1 - chance) + z2 / 4)) / (fights + z2)
    return Estimate(chance=chance, margin=abs(centre - chance) + spread)


class _MeteredDice(Dice):
    def __init__(self, seed: int) -> None:
        self._uniform = Random(seed).random
        self.work = 0

    def roll(self, sides: int) -> int:
        self.work += 1
        return int(self._uniform() * sides) + 1


def forecast(
    tactics: Tactics,
    house: Any,
    fight: Fight,
    actors: Actors[Any],
    known: Shelves | None = None,
    *,
    fights: int = 1000,
    seed: int = 0,
) -> Forecast:
    """`known` has the catalogue's effects and counters that any combatant's abilities name."""
    system, dice = tactics.system, _MeteredDice(seed)
    assert system.body is not None
    cast = {key: structs.replace(actors[key], hidden=False) for key in fight.order}
    for key, own in fight.combatants.items():
        fight = fight.changing(key, hidden=False, action="" if own.action == OTHER else own.action)
    if len(_sides(fight, turns.able(system, cast))) < 2:
        raise Refusal("A forecast needs someone standing on each side.")

    # Whoever is in the fight takes part, even a character who should be in training.
    house = structs.replace(house, **tactics.overrides)
    context = RuleContext(dice, house, waived=EVERY_OBJECTION)
    if known:
        context.effects, context.counters = known[effects.EFFECT], known[COUNTER]
    over = fight.round - (fight.current(turns.able(system, cast)) is not None)
    party = [key for key in fight.order if fight.combatants[key].side == "party"]
    ticks = bool(context.effects) or any(map(_has_effects, cast.values()))
    fell: Counter[str] = Counter()
    died: Counter[str] = Counter()
    played = won = undecided = rounds = 0
    while played < max(1, fights) and dice.work < BUDGET:
        last, left = _Run(tactics, context, fight, cast, ticks).play(dice.work + BUDGET // 2)
        standing = turns.able(system, left)
        played += 1
        won += _sides(last, standing) == {"party"}
        undecided += len(_sides(last, standing)) == 2
        rounds += last.round - over
        fell.update(key for key in party if key not in standing)
        sheets = {key: left[key].sheet for key in party}
        died.update(k for k, s in sheets.items() if system.body.gone(s) or system.body.dying(s))
    risks = (
        Risk(key, cast[key].true_name, estimate(fell[key], played), estimate(died[key], played))
        for key in party
    )
    return Forecast(
        fights=played,
        wanted=fights,
        win=estimate(won, played),
        undecided=undecided / played,
        rounds=rounds / played,
        risks=tuple(risks),
        tactics=ASSUMED.format(tactics.assumes),
        left_out=_left_out(tactics, house, fight, cast),
    )


def _has_effects(actor: Actor[Any]) -> bool:
    abilities = actor.sheet.offered.values()
    return bool(actor.sheet.effects) or any(each.does(Inflict, Ward) for each in abilities)


def _left_out(tactics: Tactics, house: Any, fight: Fight, cast: Actors[Any]) -> tuple[str, ...]:
    """A line for each who has something unplayed, foes first. Copies of a creature share one."""
    found: dict[str, dict[str, None]] = {}
    for key in sorted(cast, key=lambda key: fight.combatants[key].side == "party"):
        name = fight.combatants[key].copy_of or cast[key].true_name
        found.setdefault(name, {}).update(dict.fromkeys(_unplayed(tactics, house, cast[key])))
    lines = []
    for name, things in found.items():
        named = list(things)
        if len(named) > MOST_NAMED + 1:
            named[MOST_NAMED:] = [f"{len(named) - MOST_NAMED} more"]
        lines += [f"{name}: {listed(named)}"] if named else []
    return tuple(lines)


def _unplayed(tactics: Tactics, house: Any, actor: Actor[Any]) -> Iterator[str]:
    sheet = actor.sheet
    if sheet.nature.traits:
        yield "traits in words"
    chosen = {*tactics.chosen_freely(sheet), *sheet.nature.routine[: actions_a_turn(sheet)]}
    for action, ability in sheet.offered.items():
        if action not in chosen or tactics.safe_level(house, sheet, action) is None:
            # A spell or a thing with no results, such as a light, is not for fighting with.
            if action != UNARMED and (ability.results or action.startswith("ability:")):
                yield ability.name
        elif ability.does(Words):
            yield f"the words in {ability.name}"


class _Run:
    """One fight, played once."""

    def __init__(
        self,
        tactics: Tactics,
        context: RuleContext[Any],
        fight: Fight,
        cast: Actors[Any],
        ticks: bool,
    ) -> None:
        """Effects are looked at only if there can be any, since that takes much of the time."""
        assert isinstance(context.dice, _MeteredDice)
        self.tactics, self.system, self.fight = tactics, tactics.system, fight
        self.context, self.dice = replace(context, overruled={}), context.dice
        self.actors = {key: tactics.land(context, a, {}).latest(a) for key, a in cast.items()}
        self.standing = turns.able(self.system, self.actors)
        self.ticks = ticks

    def play(self, limit: int) -> tuple[Fight, Actors[Any]]:
        """The fight is left undecided once the dice's work counter reaches `limit`."""
        last_round = self.fight.round + MAX_ROUNDS
        while self.dice.work < limit:
            if self.ticks:
                self.fight, ticked = ticking.turn_moves(self.system, self.fight, self.actors)
                self.dice.work += STEP
                self.include(ticked)
            if len(_sides(self.fight, self.standing)) < 2:
                break
            if key := self.fight.current(self.standing):
                self._turn(key)
            elif self.fight.round < last_round:
                self.fight, begun = turns.new_round(
                    self.system, self.context, self.fight, self.actors
                )
                self.include(begun)
                self.dice.work += STEP * len(self.actors)
            else:
                break
        return self.fight, self.actors

    def _turn(self, key: str) -> None:
        allowed = actions_a_turn(self.actors[key].sheet)
        fight, outcome = self.tactics.take_action(self.context, self.fight, self.actors, key)
        self.include(outcome)
        keys = (key, *fight.combatants[key].targets)
        involved = (self.actors[each].sheet for each in keys if each in self.actors)
        self.dice.work += len(self.actors) + sum(map(self.tactics.bulk, involved))
        self.fight = fight.with_action_taken(key, allowed).past_the_fallen(self.standing)

    def include(self, outcome: Outcome[Any]) -> None:
        self.actors |= outcome.actors
        self.standing = self.standing - outcome.actors.keys()
        self.standing |= turns.able(self.system, outcome.actors)


def _sides(fight: Fight, standing: set[str]) -> set[Side]:
    return {fight.combatants[key].side for key in standing}
