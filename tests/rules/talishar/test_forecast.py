import pickle
from functools import partial

import pytest
from msgspec import structs

from rules import forecasting
from rules.forecasting import estimate
from rules.refusal import Refusal
from rules.talishar.house import House
from rules.talishar.items import Weapon
from rules.talishar.sheet import Course
from rules.talishar.tactics import TACTICS
from tests.rules.talishar.cast import (
    LEATHER,
    SWORD,
    changed,
    fight_between,
    goblin_band,
    new_party,
    person,
)
from tests.rules.things import blow

forecast = partial(forecasting.forecast, TACTICS)


def duellist(name, dice, damage=10):
    """One success fells the other duellist, and two kill."""
    return person(name, Weapon(name="Pike", level=dice, results=blow(damage)), swords=dice)


@pytest.mark.parametrize(("face", "die"), [(4, 1 / 2), (5, 1 / 3)])
def test_a_duel_matches_its_exact_odds(face, die):
    ours, theirs = die, 1 - (1 - die) ** 2
    ends = 1 - (1 - ours) * (1 - theirs)
    win = ours * (1 - theirs / 2) / ends  # Either goes first half the time.
    duel = fight_between([duellist("Ann", 1)], [duellist("Bo", 2)])
    result = forecast(House(combat_face=face, combat_xp=False), *duel, fights=4000)
    (ann,) = result.risks
    assert result.win.chance == pytest.approx(win, abs=result.win.margin)
    assert ann.fall.chance == pytest.approx(1 - result.win.chance)
    assert ann.die.chance == pytest.approx((1 - win) * die**2 / theirs, abs=ann.die.margin)
    assert result.rounds == pytest.approx(1 / ends, rel=0.03)
    assert (result.fights, result.undecided, ann.name) == (4000, 0, "Ann")


def test_margins_are_wilsons():
    assert estimate(500, 1000).margin == pytest.approx(0.0309, abs=1e-4)
    assert estimate(0, 10).margin == pytest.approx(0.2775, abs=1e-4)


def test_a_new_party_finds_the_goblin_band_hard_but_winnable():
    result = forecast(House(), *fight_between(new_party(), goblin_band()))
    assert result.fights == 1000
    assert 0.6 < result.win.chance < 0.9


def test_a_seed_repeats_and_the_result_crosses_processes():
    duel = fight_between([duellist("Ann", 1)], [duellist("Bo", 2)])
    first, again, other = (forecast(House(), *duel, fights=50, seed=seed) for seed in (1, 1, 2))
    assert pickle.loads(pickle.dumps(first)) == again != other


def test_the_hidden_the_undeclared_and_the_studious_all_fight():
    ann, bo = duellist("Ann", 1), duellist("Bo", 2)
    pupil = changed(ann, course=Course(track="mental", name="Mental", level=11, ends=10**7))
    fight, cast = fight_between([pupil], [structs.replace(bo, hidden=True)])
    assert forecast(House(), fight.changing("ann", action="other"), cast, fights=50) == forecast(
        House(), *fight_between([ann], [bo]), fights=50
    )


def test_a_fight_that_nobody_can_win_is_undecided():
    result = forecast(
        House(), *fight_between([person(physical=5)], [person("Bo", physical=5)]), fights=3
    )
    assert (result.win.chance, result.undecided, result.rounds) == (0, 1, forecasting.MAX_ROUNDS)


def test_a_vast_fight_stops_at_the_budget_and_says_so(monkeypatch):
    monkeypatch.setattr(forecasting, "BUDGET", 100_000)
    gear = [structs.replace(SWORD, level=200, results=blow(0)), structs.replace(LEATHER, level=200)]
    giants = [person(str(n), *gear, swords=200, defense=200) for n in range(60)]
    result = forecast(House(), *fight_between(giants[:30], giants[30:]))
    assert (result.fights, result.wanted, result.undecided) == (2, 1000, 1)


def test_it_takes_two_sides():
    with pytest.raises(Refusal, match="each side"):
        forecast(House(), *fight_between([person()], [person("Bo", physical=(0, 9))]))
