import pytest
from msgspec import structs

from rules.abilities.model import Targets
from rules.outcome import Outcome
from rules.refusal import Objection, Refusal
from rules.talishar import arms, combat, tactics, wounds
from rules.talishar.house import House
from rules.talishar.items import Armour, Weapon
from tests.rules.talishar.cast import (
    BOLT,
    HAND,
    LEATHER,
    SPIKE,
    SWORD,
    changed,
    fight_between,
    level,
    lines,
    person,
    rolling,
    xp,
)
from tests.rules.things import blow

RAGNOR = person("Ragnor", SWORD, physical=12, swords=5)
CLAR = person("Clar", LEATHER, physical=20, defense=5)
BARE = person("Clar", physical=20, defense=2)
BLOW, PARRY = [4, 5, 6, 1, 3], [4, 6, 1, 2, 3]


def attack(attacker, action, targets, faces, situation=0, cover=0, **house):
    with rolling(*faces, **house) as context:
        blow = arms.strike(attacker.sheet, action)
        return combat.attack(context, attacker, blow, targets, situation, cover)


def test_the_rulebooks_blow_deals_17_less_4():
    outcome = attack(RAGNOR, "weapon:sword", [CLAR], BLOW + PARRY)
    assert (outcome.title, outcome.verdict) == ("Ragnor attacks Clar with Sword", "13 Physical")
    assert [roll.arithmetic for roll in outcome.report().rolls] == [
        "5 × 3 successes + 2 = 17 damage",
        "Leather: 2 × 2 successes = 4 stopped",
    ]
    assert "Clar stops 4 of the 17, and loses 13 Physical." in lines(outcome)
    assert level(outcome, CLAR) == 7
    assert sorted(xp(outcome)) == [("clar", "skill:defense", 10), ("ragnor", "skill:swords", 10)]


def test_house_rules_change_the_face_needed_and_the_xp():
    outcome = attack(RAGNOR, "weapon:sword", [CLAR], BLOW + PARRY, combat_face=5, combat_xp=False)
    assert (outcome.verdict, outcome.awards) == ("10 Physical", [])


def test_modifiers_count_once_and_only_with_a_success():
    keen = person("Ragnor", structs.replace(SWORD, modifier=1), physical=12, swords=5)
    clad = person("Clar", structs.replace(LEATHER, modifier=2), physical=20, defense=5)
    assert attack(keen, "weapon:sword", [clad], BLOW + PARRY, 3, 4).verdict == "11 Physical"
    assert attack(keen, "weapon:sword", [clad], BLOW + [1] * 5, 3, 4).verdict == "21 Physical"
    missed = attack(keen, "weapon:sword", [clad], [3] * 10, 3, 4)
    assert (missed.verdict, missed.actors) == ("Miss", {})


def test_net_damage_stops_at_nothing():
    outcome = attack(RAGNOR, "weapon:sword", [CLAR], [4, 1, 1, 1, 1] + [6] * 5)
    assert (outcome.verdict, level(outcome, CLAR)) == ("No damage", 20)


@pytest.mark.parametrize(("least", "left"), [(0, 20), (1, 19)])
def test_a_feeble_hit_deals_at_least_the_house_minimum(least, left):
    outcome = attack(person(physical=3), "unarmed", [BARE], [6], least_damage=least)
    assert level(outcome, BARE) == left


@pytest.mark.parametrize(("skill", "item", "dice"), [(3, 1, 1), (2, 5, 2), (0, 5, 1)])
def test_the_lower_of_skill_and_item_sets_the_dice(skill, item, dice):
    gear = [structs.replace(SWORD, level=item), structs.replace(LEATHER, level=item)]
    sheet = person("Ann", *gear, swords=skill, defense=skill).sheet
    assert arms.strike(sheet, "weapon:sword").dice == dice
    assert arms.guard(House(), sheet, "physical").dice == dice


def test_unarmed_is_damage_1_with_the_melee_skills_dice():
    outcome = attack(person(brawling=3, bows=9), "unarmed", [BARE], [4, 4, 1])
    assert (outcome.title, outcome.verdict) == ("Ann attacks Clar unarmed", "2 Physical")


def test_only_the_best_protection_counts():
    def best(*pieces):
        items = [Armour(name=f"{n}×{p}", level=n, protection=p) for n, p in pieces]
        return arms.guard(House(), person("Ann", *items, defense=4).sheet, "physical").name

    assert best((1, 5), (3, 2)) == "3×2"
    assert best((9, 1), (2, 3), (3, 2)) == "2×3"


def test_without_protection_there_is_no_roll_and_the_card_says_why():
    psion = person("Ann", SPIKE, psionic=2)
    outcome = attack(psion, "power:spike", [CLAR], [4, 4])
    assert "No defence roll: Clar's Leather gives no protection against Psionic attacks." in lines(
        outcome
    )
    assert (level(outcome, CLAR, "mental"), level(outcome, CLAR)) == (4, 20)
    assert xp(outcome) == [("ann", "skill:psionic", 10)]


def test_innate_protection_rolls_the_skills_dice():
    outcome = attack(RAGNOR, "weapon:sword", [BARE], [*BLOW, 4, 4], innate_protection=1)
    assert outcome.verdict == "15 Physical"


@pytest.mark.parametrize(
    ("rule", "against", "skill", "dice"),
    [
        ("own", "physical", "Defense", 1),
        ("own", "magical", "Magic", 2),
        ("own", "psionic", "Psionic", 3),
        ("separate", "physical", "Defense", 1),
        ("separate", "magical", "Magic Defense", 4),
        ("separate", "psionic", "Psionic Defense", 5),
    ],
)
def test_the_attack_type_picks_the_defending_skill(rule, against, skill, dice):
    skills = {"defense": 1, "magic": 2, "psionic": 3, "magic_defense": 4, "psionic_defense": 5}
    sheet = person("Ann", structs.replace(LEATHER, against=against), **skills).sheet
    defence = arms.guard(House(defences=rule), sheet, against)
    assert (defence.skill, defence.dice) == (skill, dice)


def test_an_untrained_defence_rolls_one_die_and_earns_nothing():
    charmed = person("Clar", structs.replace(LEATHER, against="magical"))
    outcome = attack(person("Ann", BOLT, mental=13, magic=2), "power:bolt", [charmed], [4, 4, 6])
    assert (outcome.verdict, xp(outcome)) == ("7 Physical", [("ann", "skill:magic", 10)])


def test_attack_and_damage_types_are_independent():
    cursed = person("Ann", Weapon(name="Whip", results=blow(5, where="mental")))
    outcome = attack(cursed, "weapon:whip", [CLAR], [4, *PARRY])
    assert (level(outcome, CLAR), level(outcome, CLAR, "mental")) == (20, 9)


def test_several_targets_share_one_roll_one_cost_and_one_award():
    mage = person(
        "Ann", structs.replace(BOLT, attack_type="physical", targets=Targets(number=2)), magic=2
    )
    bo = person("Bo")
    outcome = attack(mage, "power:bolt", [CLAR, bo, bo], [4, 4, *PARRY])
    assert (level(outcome, CLAR), level(outcome, bo)) == (18, 4)
    assert outcome.verdict == "8 Physical in all"
    assert outcome.latest(mage).sheet.used_today == {"magic": 2}
    assert [award for award in xp(outcome) if award[0] == "ann"] == [("ann", "skill:magic", 10)]


def test_the_unconscious_take_the_whole_blow():
    down = person("Clar", LEATHER, physical=40, mental=(0, 10), defense=5)
    assert (
        attack(RAGNOR, "weapon:sword", [down], BLOW, innate_protection=1).verdict == "17 Physical"
    )


@pytest.mark.parametrize(
    ("targets", "kind", "reason"),
    [
        ([RAGNOR], Refusal, "other than the attacker"),
        ([CLAR, person()], Objection, "1 target at most"),
        ([changed(CLAR, dead=True)], Objection, "already dead"),
    ],
)
def test_an_attack_refuses_before_it_rolls(targets, kind, reason):
    with pytest.raises(kind, match=reason):
        attack(RAGNOR, "weapon:sword", targets, [])


@pytest.mark.parametrize("attribute", ["physical", "mental"])
@pytest.mark.parametrize(
    ("full", "left", "word"),
    [
        (15, 1, "hurt"),
        (15, 0, "down"),
        (15, -6, "down"),
        (15, -7, "dead"),
        (1, 0, "down"),
        (1, -1, "dead"),
    ],
)
def test_unconscious_at_0_and_dead_at_minus_half(attribute, full, left, word):
    npc = person(kind="npc", **{attribute: full})
    outcome = HAND.damage(npc, full - left, attribute)
    assert wounds.condition(outcome.latest(npc).sheet).word == word


def test_a_players_character_dies_only_once_the_rm_confirms():
    dying = HAND.damage(person(physical=15), 30, "physical").actors["ann"]
    assert wounds.condition(dying.sheet)[:3] == ("down", False, False)
    assert wounds.condition(dying.sheet).question
    assert level(wounds.spare(dying), dying) == -6
    dead = wounds.confirm_death(dying).latest(dying)
    assert wounds.condition(dead.sheet).gone
    with pytest.raises(Refusal, match="past helping"):
        HAND.heal(dead, 5, "physical")
    raised = wounds.raise_dead(dead)
    assert (level(raised, dead), raised.latest(dead).sheet.conscious) == (1, True)


def test_sparing_an_npc_with_two_mortal_wounds_does_not_kill_it():
    npc = person(kind="npc", physical=(-9, 10), mental=(-9, 10))
    assert wounds.condition(wounds.spare(npc).latest(npc).sheet)[:] == ("down", False, False, "")


def test_waking_takes_both_attributes_above_0_and_healing_stops_at_full():
    ann = person(physical=(0, 10), mental=(-1, 10))
    first = HAND.heal(ann, 50, "physical")
    assert (level(first, ann), first.latest(ann).sheet.conscious) == (10, False)
    assert "Ann wakes." in lines(HAND.heal(first.latest(ann), 2, "mental"))


def test_a_creature_whose_death_is_amended_is_alive_and_not_woken():
    wolf = structs.replace(person("Wolf"), kind="creature")
    dead, outcome = HAND.damage(wolf, 30, "physical").latest(wolf), Outcome("")
    wounds.amend(outcome, dead, "physical", 30)
    assert lines(outcome)[-1] == "Wolf is alive after all."


def turn(actor, foes, faces, **declared):
    fight, cast = fight_between([actor], foes)
    with rolling(*faces) as context:
        fight, outcome = tactics.TACTICS.take_action(
            context, fight.changing(actor.key, **declared), cast, actor.key
        )
    return fight.combatants[actor.key], outcome


def test_left_to_itself_a_combatant_keeps_its_target_while_that_stands():
    foes = [person("A", physical=(0, 9)), person("B"), person("C")]
    assert turn(RAGNOR, foes, [1] * 5, targets=("b",))[0].targets == ("b",)
    assert turn(RAGNOR, foes, [2] + [1] * 5, targets=("a",))[0].targets == ("c",)


def test_left_to_itself_a_combatant_ignores_the_hidden():
    _, outcome = turn(RAGNOR, [structs.replace(CLAR, hidden=True)], [])
    assert lines(outcome) == ["Ragnor makes no attack."]


@pytest.mark.parametrize(("used", "action"), [(2, "power:bolt"), (3, "unarmed")])
def test_left_to_itself_a_caster_never_strains(used, action):
    mage = changed(person("Ann", BOLT, magic=3), used_today={"magic": used})
    assert turn(mage, [BARE], [1], action="power:bolt")[0].action == action
