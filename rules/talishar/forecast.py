"""How a fight is likely to go, found by letting the real rules play it many times."""

from collections import Counter
from collections.abc import Mapping
from math import sqrt
from random import Random

from msgspec import structs

from rules import turns
from rules.dice import Dice
from rules.fields import Record
from rules.outcome import Actor, Referee
from rules.refusal import Refusal
from rules.talishar import tactics
from rules.talishar.house import House
from rules.talishar.sheet import Sheet
from rules.talishar.system import SYSTEM
from rules.turns import Fight, Side

MAX_ROUNDS = 50
TACTICS = (
    "Everyone uses the attack that they declared, or else their strongest, on an opponent picked "
    "at random, and keeps at that opponent until one of them falls. Powers are used only within "
    "the day's allowance. Nobody flees, heals, casts a protection or strikes the fallen, and the "
    "hidden show themselves at the start. Every mortal wound counts as a death, and a fight that "
    f"outlasts {MAX_ROUNDS} rounds is undecided. Players who think will do better."
)

# Work is counted, not timed, so that a forecast is the same on any machine. A die is one unit.
BUDGET = 8_000_000
STEP = 40  # An initiative roll, an attack or a defence, apart from its dice.


class Estimate(Record, frozen=True):
    chance: float
    margin: float  # Either way, 19 times in 20.


class Risk(Record, frozen=True):
    key: str
    name: str
    fall: Estimate  # Unconscious or dead.
    die: Estimate


class Forecast(Record, frozen=True):
    fights: int  # Played, which is fewer than `wanted` if the budget ran out.
    wanted: int
    win: Estimate
    undecided: float
    rounds: float
    risks: tuple[Risk, ...]
    tactics: str = TACTICS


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
    house: House,
    fight: Fight,
    actors: Mapping[str, Actor[Sheet]],
    *,
    fights: int = 1000,
    seed: int = 0,
) -> Forecast:
    """Refuses unless someone stands on each side."""
    cast = {key: structs.replace(actors[key], hidden=False) for key in fight.order}
    for key, actor in cast.items():
        declared = fight.combatants[key].action
        fight = fight.changing(
            key, hidden=False, action=tactics.choose_attack(actor.sheet, declared).action
        )
    if len(_sides(fight, turns.able(SYSTEM, cast))) < 2:
        raise Refusal("A forecast needs someone standing on each side.")

    dice = _MeteredDice(seed)
    party = [key for key in fight.order if fight.combatants[key].side == "party"]
    fell: Counter[str] = Counter()
    died: Counter[str] = Counter()
    played = won = undecided = rounds = 0
    while played < max(1, fights) and dice.work < BUDGET:
        last, left = _play(house, dice, fight, cast)
        sides = _sides(last, turns.able(SYSTEM, left))
        played += 1
        won += sides == {"party"}
        undecided += len(sides) == 2
        rounds += last.round
        fell.update(key for key in party if not left[key].sheet.conscious)
        died.update(key for key in party if left[key].sheet.dead or left[key].sheet.dying)
    return Forecast(
        fights=played,
        wanted=fights,
        win=estimate(won, played),
        undecided=undecided / played,
        rounds=rounds / played,
        risks=tuple(
            Risk(
                key=key,
                name=cast[key].true_name,
                fall=estimate(fell[key], played),
                die=estimate(died[key], played),
            )
            for key in party
        ),
    )


def _play(
    house: House, dice: _MeteredDice, fight: Fight, cast: dict[str, Actor[Sheet]]
) -> tuple[Fight, dict[str, Actor[Sheet]]]:
    """One fight, which is left undecided if it alone uses half the budget."""
    # Whoever is in the fight takes part, even a character who should be in training.
    referee = Referee(dice, house, overruling=True)
    actors, limit = dict(cast), dice.work + BUDGET // 2
    standing = turns.able(SYSTEM, actors)
    while dice.work < limit:
        key = fight.current(standing)
        if key is None:
            if fight.round >= MAX_ROUNDS:
                break
            fight, _ = turns.new_round(SYSTEM, referee, fight, actors)
            dice.work += STEP * len(actors)
            continue
        fight, outcome = tactics.take_turn(referee, fight, actors, key)
        actors |= outcome.actors
        involved = (key, *fight.combatants[key].targets)
        dice.work += len(actors) + sum(STEP + _bulk(actors[k].sheet) for k in involved)
        if fallen := {k for k in involved if not actors[k].sheet.conscious}:
            standing -= fallen
            if len(_sides(fight, standing)) < 2:
                break
        fight = fight.after_turn(key, standing)
    return fight, actors


def _sides(fight: Fight, standing: set[str]) -> set[Side]:
    return {fight.combatants[key].side for key in standing}


def _bulk(sheet: Sheet) -> int:
    """What the rules look through to find a skill or the best protection."""
    return len(sheet.skills) + 2 * (len(sheet.armour) + len(sheet.wards))
