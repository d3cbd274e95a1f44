"""Our formulas against icepool, which works the same odds out from the dice themselves."""

from functools import cache
from itertools import product

import icepool
import pytest
from icepool import d6
from msgspec import structs

from rules.abilities.odds import odds as odds_of
from rules.abilities.using import unrolled
from rules.dice import Dice
from rules.talishar import arms, checks, combat
from rules.talishar.checks import Challenge
from rules.talishar.house import House
from rules.talishar.tactics import TACTICS
from rules.words import percent
from tests.rules.talishar.cast import LEATHER, SWORD, person


@cache
def one_die(cn, total, rolls_on):
    """1 for a success. `total` starts at the modifier."""

    def result(face):
        if face == 1:
            return 0
        if total + face >= cn:
            return 1
        return one_die(cn, total + 6, rolls_on) if face == 6 and rolls_on else 0

    return icepool.Die([result(face) for face in range(1, 7)])


def hits(level, task, modifier, as_written=False):
    cn = max(2, 4 + task - level)
    return max(1, level) @ one_die(cn, modifier, cn > 6 or not as_written)


def chance(event):
    return pytest.approx(float(event.probability(True)))


@pytest.mark.parametrize("as_written", [False, True])
@pytest.mark.parametrize("level", [0, 1, 2, 5, 12])
def test_checks(level, as_written):
    for task, modifier in product(range(26), (-9, -3, -1, 0, 2, 10)):
        test = Challenge(level=level, task=task, modifier=modifier, as_written=as_written)
        assert test.chance == chance(hits(level, task, modifier, as_written) > 0)


@pytest.mark.parametrize(("task", "modifier"), [(3, 0), (3, -3), (9, 2), (12, 0)])
def test_the_dice_pass_as_often_as_the_odds_say(task, modifier):
    test, dice = Challenge(level=3, task=task, modifier=modifier), Dice(1, budget=10**6)
    passed = sum(test.roll(dice, "").passed for _ in range(4000))
    assert passed / 4000 == pytest.approx(test.chance, abs=0.025)


def test_opposed_checks():
    sides = [(0, 0), (1, 3), (3, -4), (6, 1)]
    for (level, modifier), (rival, against) in product(sides, sides):
        ours, theirs = hits(level, level, modifier), hits(rival, rival, against)
        assert checks.opposed_odds(
            Challenge(level=level, task=level, modifier=modifier),
            Challenge(level=rival, task=rival, modifier=against),
        ) == (chance(ours > theirs), chance(ours == theirs))


def test_the_rulebooks_blow_before_rolling():
    ragnor = person("Ragnor", SWORD, physical=12, swords=5)
    odds = TACTICS.odds(House(), ragnor, "weapon:sword", person("Clar", LEATHER, defense=5), {})
    assert round(odds.mean_damage, 2) == 9.63
    assert (percent(odds.fell), percent(odds.kill)) == ("50.0%", "21.7%")


@pytest.mark.parametrize(("face", "least"), [(4, 0), (5, 1)])
@pytest.mark.parametrize(("physical", "skill", "defense"), [(2, 3, 0), (10, 1, 2), (17, 4, 5)])
def test_attacks(face, least, physical, skill, defense):
    attacker = person("Ann", SWORD, physical=physical, swords=skill)
    armour = [structs.replace(LEATHER, modifier=1)] if defense else []
    target = person("Bo", *armour, physical=(6, 15), defense=defense)
    house = House(combat_face=face, least_damage=least)
    blow = arms.strike(attacker.sheet, "weapon:sword")
    landings = combat.landings(house, blow, target, situation=-1, cover=2)
    odds = odds_of(TACTICS.system, unrolled(attacker, SWORD, blow.level), landings, target, {})
    die = d6.map(lambda shown: int(shown >= face))
    dealt = (skill @ die).map(lambda n: n and max(least, 5 * n + physical - 10 - 1))
    stopped = (defense @ die).map(lambda n: n and 2 * n + 1 + 2)
    loss = (dealt - stopped).map(lambda net: max(0, net))
    assert (odds.success, odds.mean_damage, odds.fell, odds.kill) == (
        chance(skill @ die > 0),
        pytest.approx(float(loss.mean())),
        chance(loss >= 6),
        chance(loss >= 13),
    )
