import pytest

from rules import turns
from rules.abilities.settling import settle
from rules.clock import HOUR
from rules.refusal import Refusal
from rules.sheets import OTHER, UNARMED
from rules.talislanta import wounds
from rules.talislanta.asks import Terms
from rules.talislanta.combat import attack
from rules.talislanta.house import House
from rules.talislanta.items import Weapon
from rules.talislanta.system import SYSTEM
from rules.talislanta.tactics import TACTICS, is_usable
from rules.things import Ref
from tests.rules.talislanta.cast import (
    HAND,
    at,
    changed,
    fight_between,
    hp,
    person,
    read_by,
    rolling,
)

AXE = "weapon:war axe"  # Damage 9.
ANN = person("Ann", "War axe", hafted_weapons=0)
BOB = person("Bob")
DEAD = changed(person("Bob", hp=0), dead=True)


def swing(face, target, terms=None):
    with rolling(face, damage="at once") as context:
        return attack(context, ANN, [target], AXE, terms or Terms())


@pytest.mark.parametrize(
    ("face", "armour", "verdict", "left"),
    [
        (5, (), "Failure", 20),
        (6, (), "Partial success: 4 damage", 16),
        (11, (), "Full success: 9 damage", 11),
        (20, (), "Critical success: 9 damage", 11),
        (6, ("Boiled leather",), "Partial success: 2 damage", 18),
        (6, ("Banded plate",), "Partial success: no damage", 20),
        (11, ("Boiled leather", "Scale coat"), "Full success: 6 damage", 14),
    ],
)
def test_damage_is_halved_and_then_the_best_armour_comes_off(face, armour, verdict, left):
    target = person("Bob", *armour)
    outcome = swing(face, target)
    assert (outcome.verdict, hp(outcome, target)) == (verdict, left)


@pytest.mark.parametrize(
    ("numbers", "terms", "modifier"),
    [
        ({"shield": 3, "evasion": 1, "CR": 2, "DEX": 2, "bows": 9}, {}, -5),
        ({"shield": 3, "DEX": 2}, {}, -4),
        ({"DEX": -2}, {}, 4),
        ({"shield": 9, "hp": 0}, {}, 0),
        ({"shield": 9, "SPD": 1}, {"opposing_attribute": "SPD", "bonus": 3}, 1),
        ({"shield": 9, "bows": 2}, {"opposing_skill": Ref(name="Bows")}, -2),
    ],
)
def test_the_best_defence_opposes_unless_the_gm_picks_one(numbers, terms, modifier):
    [roll] = swing(10, person("Bob", **numbers), Terms(**terms)).report().rolls
    assert roll.numbers["modifier"] == modifier


def test_a_related_skill_can_swing_a_stick():
    thief = person("Ann", "Cudgel", small_blades=5)
    with rolling(8, damage="at once") as context:
        terms = Terms(stand_in=Ref(name="Small blades"), substitution=2)
        assert hp(attack(context, thief, [BOB], "weapon:cudgel", terms), BOB) == 15


def test_at_0_a_character_is_down_and_others_read_no_numbers():
    bob = person("Bob", "Scale coat", hp=4)
    outcome = swing(15, bob)
    assert hp(outcome, bob) == 0
    assert SYSTEM.condition(outcome.latest(bob).sheet)[:3] == ("down", False, False)
    assert read_by(outcome) == ["Bob is down."]
    assert "Bob: 4 → 0 of 20 hit points." in read_by(outcome, bob)


@pytest.mark.parametrize(("points", "left"), [(1, 3), (30, 0), (0, 4)])
def test_amending_starts_from_what_was_really_lost(points, left):
    bob = person("Bob", hp=4)
    outcome = swing(15, bob)
    outcome.basis.amend(bob.key, instead=points)
    settle(wounds.BODY, at(), outcome, outcome.basis, [bob])
    assert hp(outcome, bob) == left


@pytest.mark.parametrize(("ruled", "left"), [(None, 7), (3, 17), (0, 20)])
def test_by_default_damage_waits_for_the_gm(ruled, left):
    with rolling(11, 6) as context:
        bob = attack(context, ANN, [BOB], AXE).latest(BOB)
        bob = attack(context, ANN, [bob], AXE).latest(bob)
    assert bob.sheet.hit_points.current == 20
    assert SYSTEM.condition(bob.sheet).question
    assert wounds.rule_on_damage(at(), bob, ruled).latest(bob) == person("Bob", hp=left)


def test_initiative_is_rolled_once_and_each_round_takes_six_seconds():
    fight, actors = fight_between([ANN, person("Cat", SPD=2)], [person("Bob", SPD=-1)])
    with rolling(14, 12, 20) as context:
        fight, first = turns.new_round(SYSTEM, context, fight, actors)
        fight, second = turns.new_round(SYSTEM, context, fight, actors)
    assert (fight.order, first.seconds, second.seconds) == (("bob", "cat", "ann"), 0, 6)


def test_a_creature_keeps_its_target_until_it_falls_and_cannot_see_the_hidden():
    brute = person("Brute", "Knife", "War axe", "Ember rod", MR=20)
    party = [ANN, person("Bob", hp=10), person("Cat", hidden=True)]
    fight, actors = fight_between(party, [brute])
    titles = []
    with rolling(2, 11, 11, 11) as context:
        for _ in range(3):
            fight, outcome = TACTICS.take_action(context, fight, actors, "brute")
            actors |= outcome.actors
            titles.append(outcome.title)
    assert titles == [f"Brute attacks {name} with War axe" for name in ("Bob", "Bob", "Ann")]


@pytest.mark.parametrize(
    ("action", "foe"), [(OTHER, BOB), ("", DEAD), ("", changed(BOB, suggested_damage=20))]
)
def test_a_creature_may_have_no_attack_to_make(action, foe):
    fight, actors = fight_between([ANN], [foe])
    _, outcome = TACTICS.take_action(at(), fight.changing("ann", action=action), actors, "ann")
    assert read_by(outcome) == ["Ann makes no attack."]


def test_healing_stops_at_full_and_death_is_the_gms_to_enter():
    bob = HAND.damage(BOB, 500).latest(BOB)
    assert SYSTEM.condition(bob.sheet).word == "down"
    assert HAND.heal(bob, 99).latest(bob) == BOB
    assert wounds.declare_dead(bob).latest(bob) == DEAD
    assert wounds.revive(DEAD).latest(DEAD) == person("Bob", hp=1)


@pytest.mark.parametrize(
    ("rule", "points", "expected"),
    [
        ("entered", None, [10, 0, 0]),
        ("entered", 12, [20, 12, 0]),
        ("constitution", None, [15, 1, 0]),
        ("constitution", 0, [10, 0, 0]),
    ],
)
def test_a_night_passes_once_and_heals_the_living(rule, points, expected):
    party = [person(hp=10, CON=2), person("Cat", hp=0, CON=-4), DEAD]
    outcome = wounds.rest(at(rest=rule), party, points)
    assert ([hp(outcome, actor) for actor in party], outcome.seconds) == (expected, 8 * HOUR)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda: attack(at(), ANN, [ANN], AXE), "other than the attacker"),
        (lambda: attack(at(), ANN, [DEAD], AXE), "already dead"),
        (lambda: attack(at(), BOB, [ANN], AXE), "no such weapon"),
        (lambda: attack(at(), person("Bob", hp=0), [ANN], UNARMED), "is down"),
        (lambda: attack(at(), person("Bob", "Ember rod"), [ANN], "weapon:ember rod"), "training"),
        (lambda: HAND.heal(BOB, 3), "nothing to heal"),
        (lambda: HAND.heal(DEAD, 3), "past helping"),
        (lambda: wounds.rule_on_damage(at(), BOB), "No damage"),
        (lambda: wounds.revive(BOB), "not dead"),
        (lambda: wounds.rest(at(), [DEAD]), "nobody"),
    ],
)
def test_refusals(action, why):
    with pytest.raises(Refusal, match=why):
        action()


def test_a_trained_only_weapon_is_usable_with_its_skill_alone():
    bow = Weapon(name="Great bow", skill=Ref(name="Bows"), trained_only=True)
    trained, untrained = (changed(each, weapons={"bow": bow}) for each in (person(bows=1), BOB))
    assert is_usable(House(), trained.sheet, "weapon:bow")
    assert not is_usable(House(), untrained.sheet, "weapon:bow")
