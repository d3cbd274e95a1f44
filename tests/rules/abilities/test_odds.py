"""The odds of abilities made up at random, against icepool and the rulings written out again."""

import random
from collections import Counter

import icepool
import pytest
from icepool import d

from rules.abilities.results import Damage
from rules.dice import Dice
from rules.things import key_of
from tests.rules.abilities.arena import every_game
from tests.rules.abilities.invented import AMOUNTS, invent, traits

ARMOUR = 2


def rolls(arena, roll):
    """A die of (succeeded, multiplier, bonus, halved, protection), for the arena's fighters."""
    if arena.game == "talishar":
        # Melee 3 against Defense 2. A check of Physical 10 needs a 4 on any of ten dice.
        hits = {"attack": 3 @ (d(6) >= 4), "save": 10 @ (d(6) >= 4), "none": d(1)}[roll]
        defended = 2 @ (d(6) >= 4)
        return icepool.map(lambda h, s: (h > 0, h, 0, False, ARMOUR * s), hits, defended)
    if arena.game == "talislanta":
        # Attack 2 against Defence 2, or DEX 0. From 6 to 10 is a partial success.
        total = d(20) if roll != "none" else d(1) + 19
        return total.map(lambda t: (t >= 6, 1, 0, roll == "attack" and 6 <= t <= 10, ARMOUR))
    # Five dice that need one 3 against Dexterity 5, or three 4s to save.
    number = arena.fighter("Any").sheet.attributes
    passed = {
        "attack": 5 @ (d(6) >= number.target_number) >= arena.house.attack_hits,
        "save": 5 @ (d(6) >= 4) >= 3,
        "none": d(1) > 0,
    }[roll]
    return passed.map(lambda hit: (hit, 1, number.damage_bonus, False, ARMOUR))


def oracle(arena, invented, kinds, level):
    """The damage that gets through, as the rulings tell it."""
    roll, pairs = (
        invented.fields["roll"],
        zip(invented.fields["results"], invented.typed, strict=True),
    )
    damage = [(r, text) for r, text in pairs if isinstance(r, Damage) and r.to == "target"]
    first = next((r for r, _ in damage if r.when == "success"), None) if roll == "attack" else None
    floor = arena.house.least_damage if arena.game == "talishar" else 0

    def after(succeeded, times, bonus, halved, protection):
        state = icepool.Die([(0, protection)])
        for result, text in damage:

            def hurt(dealt, left, result=result, text=text):
                wanted = {"success": succeeded, "failure": not succeeded, "always": True}
                full = dealt > 0 if result.when == "through" else wanted[result.when]
                if not full and not (result.half and result.when != "through"):
                    return dealt, left

                def one(amount):
                    if result is first and succeeded:
                        amount = max(floor, amount * times + bonus)
                    amount = amount if full else amount // 2
                    amount = amount // 2 if halved and "dealt" not in text else amount
                    stopped = min(left, amount) if roll == "attack" or result.armoured else 0
                    amount -= stopped
                    has = {how: key_of(result.kind).title() in kinds[how] for how in kinds}
                    if has["immune_to"]:
                        amount = 0
                    elif has["resists"] != has["weak_to"]:
                        amount = amount // 2 if has["resists"] else amount * 2
                    return dealt + amount, left - stopped

                return AMOUNTS[text](level, dealt).clip(0).map(one)

            state = state.map(hurt, star=True)
        return state.map(lambda dealt, left: dealt, star=True)

    return rolls(arena, roll).map(after, star=True)


def a_case(arena, seed):
    rng = random.Random(f"{arena.game} {seed}")
    while True:
        invented, kinds = invent(rng), traits(rng)
        ability = arena.ability(**invented.fields)
        # What else it gives or ends could change the target's traits, which the oracle leaves out.
        if ability.damage and sum("!" in text for text in invented.typed) < 2:
            user, target = (
                arena.fighter("Ann", ability),
                arena.fighter("Bo", armour=ARMOUR, **kinds),
            )
            return invented, kinds, user, target


@every_game
@pytest.mark.parametrize(
    "batch", [0, *(pytest.param(n, marks=pytest.mark.drill) for n in (1, 2, 3))]
)
def test_the_damage_of_an_invented_ability_has_icepools_odds(arena, batch):
    for seed in range(25 * batch, 25 * batch + 25):
        invented, kinds, user, target = a_case(arena, seed)
        level = user.sheet.level_of(user.sheet.ability("ability:it"))
        ours = arena.tactics.odds(arena.house, user, "ability:it", target, arena.effects)
        theirs = oracle(arena, invented, kinds, level)
        for dealt in {*ours.damage, *theirs.outcomes()}:
            expected = float(theirs.probability(dealt))
            assert ours.damage.get(dealt, 0) == pytest.approx(expected, abs=1e-9), (seed, dealt)


@every_game
@pytest.mark.parametrize("seed", range(4))
def test_play_goes_as_the_odds_say(arena, seed):
    _, _, user, target = a_case(arena, seed)
    odds = arena.tactics.odds(arena.house, user, "ability:it", target, arena.effects)
    context, seen = arena.context(Dice(seed, budget=10**6)), Counter()
    for _ in range(times := 600):
        outcome = arena.use(context, user, [target])
        steps = (each.step for each in outcome.basis.applied if each.step.who == target.key)
        seen["dealt"] += sum(s.result.amount for s in steps if isinstance(s.result, Damage))
        seen["fell"] += not arena.system.condition(outcome.latest(target).sheet).able
    spread = sum(p * (dealt - odds.mean_damage) ** 2 for dealt, p in odds.damage.items()) ** 0.5
    assert seen["dealt"] / times == pytest.approx(odds.mean_damage, abs=4 * spread / times**0.5)
    assert seen["fell"] / times == pytest.approx(odds.fell, abs=0.08)
