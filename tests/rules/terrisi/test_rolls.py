from itertools import product

import icepool
import msgspec
import pytest

from rules.dice import TypedDice
from rules.refusal import Objection
from rules.terrisi import arms
from rules.terrisi.belongings import shelve
from rules.terrisi.checks import Ask, challenge, check
from rules.terrisi.house import House
from rules.terrisi.rolls import Percentile, Pool
from rules.terrisi.sheet import Skill
from rules.things import Ref
from tests.rules.terrisi.cast import after, at, percentile, person, rolling, wounded

ANN = person(luck=3)
CLIMBER = ANN.having(shelve(ANN.sheet, Skill(name="Climbing", percent=45)))


def enough_hits(dice, target, needed):
    return dice @ icepool.d6.map(lambda face: int(face >= target)) >= needed


@pytest.mark.parametrize("dice", range(1, 14))
def test_a_pools_odds_agree_with_icepool(dice):
    for target, needed in product(range(2, 7), range(1, 14)):
        expected = float(enough_hits(dice, target, needed).probability(True))
        assert Pool(dice=dice, target=target, needed=needed).chance == pytest.approx(expected)


@pytest.mark.parametrize("needed", [1, 2, 3])
@pytest.mark.parametrize(("skill", "dexterity", "shots"), [(2, 5, 1), (4, 6, 2), (9, 13, 3)])
def test_a_volleys_odds_agree_with_icepool(needed, skill, dexterity, shots):
    archer = person("Ann", "Longbow", "Bows", bow_skill=skill, dexterity=dexterity)
    volley = arms.strike(House(attack_hits=needed), archer.sheet, "weapon:longbow")
    any_hit = shots @ enough_hits(skill, 5, needed).if_else(1, 0) > 0
    expected = float(any_hit.probability(True))
    assert volley.chance(person(dexterity=11).sheet) == pytest.approx(expected)


@pytest.mark.parametrize("threshold", [-20, 0, 1, 50, 76, 99, 100, 130])
def test_percentile_odds_agree_with_all_hundred_throws(threshold):
    test = Percentile(threshold=threshold)
    throws = [test.roll(TypedDice(faces), "") for faces in product(range(1, 11), repeat=2)]
    assert sorted(roll.numbers["total"] for roll in throws) == list(range(1, 101))
    assert sum(roll.passed for roll in throws) / 100 == test.chance


@pytest.mark.parametrize(
    ("faces", "words"),
    [
        ((4, 6), "4 and 6 read 46"),
        ((10, 2), "10 and 2 read 2 (a 10 is a 0)"),
        ((10, 10), "10 and 10 read 100 (a 10 is a 0)"),
    ],
)
def test_percentile_dice_are_tens_then_ones(faces, words):
    roll = Percentile(threshold=50).roll(TypedDice(faces), "")
    assert roll.arithmetic == f"{words}, needing 50 or under"


@pytest.mark.parametrize(("needed", "verdict"), [(1, "Success"), (2, "Success"), (3, "Failure")])
def test_an_attribute_rolls_a_die_a_point_and_counts_hits(needed, verdict):
    with rolling(4, 5, 6) as context:
        outcome = check(context, ANN, Ask(attribute="luck", target=5, needed=needed))
    [roll] = outcome.report().rolls
    assert (outcome.title, outcome.verdict) == ("Ann rolls Luck", verdict)
    assert [die.mark for die in roll.dice] == ["miss", "hit", "hit"]


@pytest.mark.parametrize(
    ("skill", "modifier", "total", "title", "verdict"),
    [
        (" CLIMBING", 0, 45, "Climbing", "Success"),
        ("Climbing", 0, 46, "Climbing", "Failure"),
        ("Climbing", -20, 26, "Climbing", "Failure"),
        ("Riding", 0, 1, "Riding, untrained", "Failure"),
        ("Riding", 10, 10, "Riding, untrained", "Success"),
    ],
)
def test_a_skill_passes_at_or_under_its_percentage(skill, modifier, total, title, verdict):
    with rolling(*percentile(total)) as context:
        outcome = check(
            context, CLIMBER, Ask(kind="skill", skill=Ref(name=skill), modifier=modifier)
        )
    assert (outcome.title, outcome.verdict) == (f"Ann rolls {title}", verdict)


@pytest.mark.parametrize(
    ("ask", "title", "terms"),
    [
        (Ask(attribute="luck", needed=2), "Luck at 4+, 2 hits", "3 dice at 4+, needing 2 hits"),
        (
            Ask(kind="skill", skill=Ref(name="Climbing"), modifier=-20),
            "Climbing −20%",
            "25 or under",
        ),
        (Ask(kind="fate"), "Fate", "100 or under"),
    ],
)
def test_a_called_roll_is_stored_and_states_its_terms(ask, title, terms):
    ask = msgspec.json.decode(msgspec.json.encode(ask), type=Ask)
    assert (ask.title, challenge(CLIMBER.sheet, ask).terms) == (title, terms)


def test_a_skill_roll_needs_a_name():
    with pytest.raises(ValueError, match="Name the skill"):
        Ask(kind="skill")


def test_only_the_gms_call_lets_the_evil_roll_for_fate_unoffered():
    villain = person(fate=30, evil=True)
    with pytest.raises(Objection, match="no fate roll on offer"):
        check(at(), villain, Ask(kind="fate"))
    with rolling(*percentile(60)) as context:
        assert not after(check(context, villain, Ask(kind="fate"), called=True)).sheet.fate.evil


def test_typed_dice_are_used_and_marked():
    context = at()
    context.typed_dice = TypedDice([1, 1, 6])
    [roll] = check(context, ANN, Ask(attribute="luck")).report().rolls
    assert (roll.typed, roll.passed) == (True, True)


def test_the_fallen_do_not_roll():
    with pytest.raises(Objection, match="Ann is down"):
        check(at(), wounded(ANN, head=0), Ask())
