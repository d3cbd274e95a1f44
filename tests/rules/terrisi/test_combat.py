import pytest
from msgspec import structs

from rules import turns
from rules.clock import DAY, HOUR
from rules.refusal import Objection, Refusal
from rules.sheets import OTHER, UNARMED
from rules.terrisi import arms, combat, wounds
from rules.terrisi.combat import attack
from rules.terrisi.house import House
from rules.terrisi.system import SYSTEM
from rules.terrisi.tactics import TACTICS
from rules.turns import Combatant, Fight
from tests.rules.terrisi.cast import HAND, after, at, hidden, person, read_by, rolling, wounded

SWORD, BOW = "weapon:longsword", "weapon:longbow"  # Damage 3 and 2.
ARMS = ("Longsword", "Swords", "Longbow", "Bows", "Crossbow", "Crossbows", "Javelin")
SHOT = ("Arrows", "Bolts")
ANN = person("Ann", *ARMS, *SHOT, weapon_skill=2, bow_skill=1, dexterity=10, strength=8)
BOB = person("Bob", "Leather jerkin", "Mail shirt")  # Hit on 4+. Wounds 5, and 7 in the chest.
CAT = person("Cat", dexterity=13)
STRUCK = after(attack(at(6, 6), ANN, SWORD, [BOB]))
DYING = wounded(BOB, head=0)
DEAD = after(wounds.confirm_death(DYING))


def left(actor):
    return [part.left for part in wounds.body(actor.sheet)]


def fight_of(party, foes):
    fight = Fight()
    for side, actors in (("party", party), ("foes", foes)):
        for actor in actors:
            fight = fight.joined(actor.key, Combatant(side=side, hidden=actor.hidden))
    return fight, {actor.key: actor for actor in party + foes}


@pytest.mark.parametrize(
    ("weapon", "house", "terms", "damage"),
    [
        ("longsword", {}, "2 dice, +1 to damage", 3),
        ("javelin", {"missile_bonus": False}, "1 die, +1 to damage", 2),
        ("longbow", {}, "3 shots of 1 die, +1 to damage", 2),
        ("crossbow", {"missile_bonus": False}, "2 shots of 1 die", 3),
    ],
)
def test_the_weapon_sets_the_pool_the_shots_and_the_bonus(weapon, house, terms, damage):
    strike = arms.strike(House(**house), ANN.sheet, f"weapon:{weapon}")
    assert (strike.terms, strike.weapon.terms) == (terms, f"{damage} damage")


@pytest.mark.parametrize(("rule", "dice"), [("half", 4), ("free", 7)])
def test_house_rules_for_a_weapon_without_its_skill(rule, dice):
    strike = arms.strike(House(unskilled=rule), person("Ann", "Longsword").sheet, SWORD)
    assert (strike.dice, strike.hindrance) == (dice, "")


@pytest.mark.parametrize(
    ("faces", "target", "modifier", "needed", "verdict"),
    [
        ((1, 4), BOB, 0, 1, "Hit"),
        ((3, 3), BOB, 0, 1, "Miss"),
        ((5, 5), CAT, 0, 1, "Miss"),
        ((1, 6), CAT, 3, 1, "Hit"),
        ((1, 1), BOB, -9, 1, "Miss"),
        ((1, 6), BOB, 0, 2, "Miss"),
    ],
)
def test_an_attack_rolls_against_the_targets_number(faces, target, modifier, needed, verdict):
    with rolling(*faces, attack_hits=needed) as context:
        outcome = attack(context, ANN, SWORD, [target], modifier=modifier)
    assert outcome.verdict == verdict
    assert len(outcome.latest(target).sheet.blows) == (verdict == "Hit")


def test_shots_are_dealt_round_the_targets():
    with rolling(4, 5, 4) as context:
        outcome = attack(context, ANN, BOW, [BOB, CAT])
    assert (outcome.title, outcome.verdict) == ("Ann shoots Bob and Cat with Longbow", "2 of 3 hit")
    assert SYSTEM.condition(outcome.latest(BOB).sheet).question == "has 2 hits for you to place"
    assert outcome.latest(ANN).sheet.gear["arrows"].quantity == 20 - 3
    assert left(outcome.latest(BOB)) == left(BOB)


@pytest.mark.parametrize(
    ("location", "ruled", "expected"),
    [
        ("head", None, [1, 7, 5, 5, 5, 5]),
        ("chest", None, [5, 5, 5, 5, 5, 5]),
        ("chest", 0, [5, 7, 5, 5, 5, 5]),
        ("right_leg", 99, [5, 7, 5, 5, 5, 0]),
    ],
)
def test_the_gm_places_a_hit_less_the_best_armour_with_no_overflow(location, ruled, expected):
    bob = after(combat.place(at(), STRUCK, location, ruled))
    assert (left(bob), bob.sheet.blows) == (expected, ())


def test_others_read_the_wound_but_not_the_sheets_numbers():
    outcome = combat.place(at(), STRUCK, "chest")
    assert read_by(outcome, ANN) == ["Bob takes 2 wounds to the chest."]
    assert read_by(outcome, BOB)[1:] == ["Bob: chest 7 → 5 of 7."]
    assert outcome.parts[1].text == "The blow deals 3 + 1 for Strength, and armour stops 2."


def test_a_die_can_place_the_hit_or_the_gm_dismiss_it():
    with rolling(6, 6, 3, 5, wounding="dice") as context:
        assert left(after(attack(context, ANN, SWORD, [BOB]))) == [5, 7, 3, 5, 5, 5]
        assert left(after(combat.place_by_dice(context, STRUCK))) == [5, 7, 5, 5, 1, 5]
    assert after(combat.dismiss(STRUCK)) == BOB


def test_a_limb_at_0_is_disabled_until_healed():
    outcome = HAND.damage(ANN, 9, "left_arm")
    ann = after(outcome)
    assert read_by(outcome) == ["Ann's left arm is disabled."]
    assert SYSTEM.condition(ann.sheet)[:2] == ("maimed", True)
    assert [vital.name for vital in SYSTEM.vitals(ann.sheet)] == ["Head", "Chest", "Left arm"]
    with pytest.raises(Objection, match="too few working arms"):
        attack(at(), ann, BOW, [BOB])
    assert after(HAND.heal(ann, 99)) == ANN


@pytest.mark.parametrize("kind", ["player", "creature"])
@pytest.mark.parametrize("location", ["head", "chest"])
def test_head_or_chest_at_0_is_death_once_the_gm_confirms(kind, location):
    bob = after(HAND.damage(structs.replace(BOB, kind=kind), 7, location))
    assert SYSTEM.condition(bob.sheet) == ("down", False, False, "has taken a mortal wound")
    dead, spared = after(wounds.confirm_death(bob)), after(wounds.spare(bob))
    assert SYSTEM.condition(dead.sheet) == ("dead", False, True, "")
    assert (spared.sheet.able, spared.sheet.wounds_left(location)) == (True, 1)
    assert after(wounds.raise_dead(dead)) == spared


def test_rest_heals_what_the_gm_enters():
    bob = wounded(BOB, head=1, chest=6)
    assert wounds.rest(at(), [bob]).actors == {}
    outcome = wounds.rest(at(), [bob, structs.replace(DEAD, key="late")], 2)
    assert (left(after(outcome))[:2], outcome.seconds) == ([3, 7], 8 * HOUR)


@pytest.mark.parametrize(
    ("rule", "head", "seconds", "expected"),
    [
        ("gm", 1, 9 * DAY, 1),
        ("daily", 1, HOUR - 1, 1),
        ("daily", 1, DAY + HOUR, 3),
        ("daily", 0, 9 * DAY, 0),
    ],
)
def test_midnights_heal_only_by_house_rule_and_never_the_dying(rule, head, seconds, expected):
    bob = wounded(BOB, head=head)
    outcome = SYSTEM.pass_time(at(clock=23 * HOUR, healing=rule), [bob], seconds)
    assert outcome.latest(bob).sheet.wounds_left("head") == expected


def test_order_is_by_dexterity_with_ties_rolled_off_once():
    fight, actors = fight_of([BOB, ANN], [CAT, person("Dov")])
    with rolling(3, 17) as context:
        for _ in range(2):
            fight, _ = turns.new_round(SYSTEM, context, fight, actors)
    assert fight.order == ("cat", "ann", "dov", "bob")


def test_a_creature_keeps_its_target_and_leaves_the_hidden_and_its_cursed_weapon_alone():
    brute = person("Brute", "Club", "Longsword", "Whispering blade", "Swords", weapon_skill=1)
    fight, actors = fight_of([ANN, BOB, hidden(CAT)], [brute])
    with rolling(2, 1, 1) as context:
        for _ in range(2):
            fight, outcome = TACTICS.take_action(context, fight, actors, "brute")
            assert outcome.title == "Brute attacks Bob with Longsword"


@pytest.mark.parametrize(("action", "foe"), [(OTHER, BOB), ("", DYING)])
def test_a_creature_may_hold_back(action, foe):
    fight, actors = fight_of([ANN], [foe])
    _, outcome = TACTICS.take_action(at(), fight.changing("ann", action=action), actors, "ann")
    assert read_by(outcome) == ["Ann makes no attack."]


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda: attack(at(), ANN, SWORD, [ANN]), "other than the attacker"),
        (lambda: attack(at(), ANN, SWORD, [BOB, CAT]), "cannot reach 2"),
        (lambda: attack(at(), ANN, SWORD, [DEAD]), "for good"),
        (lambda: attack(at(), ANN, BOW, [BOB], shots=4), "3 attacks a round"),
        (lambda: attack(at(), ANN, "weapon:javelin", [BOB]), "lacks the skill"),
        (lambda: attack(at(), BOB, SWORD, [ANN]), "not on the sheet"),
        (lambda: attack(at(), DYING, UNARMED, [ANN]), "is down"),
        (lambda: combat.place(at(), BOB, "head"), "no hit waiting"),
        (lambda: HAND.damage(DYING, 1, "head"), "nothing left to lose"),
        (lambda: HAND.heal(BOB, 1, "head"), "nothing to heal"),
        (lambda: HAND.heal(DEAD, 1, "head"), "past helping"),
        (lambda: wounds.rest(at(), [STRUCK]), "must rule first"),
        (lambda: wounds.confirm_death(BOB), "no mortal wound"),
        (lambda: wounds.raise_dead(DYING), "not dead"),
    ],
)
def test_refusals(action, why):
    with pytest.raises(Refusal, match=why):
        action()
