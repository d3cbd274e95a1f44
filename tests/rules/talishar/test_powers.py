import pytest
from msgspec import structs

from rules import ticking
from rules.clock import DAY, HOUR
from rules.refusal import Objection, Refusal
from rules.talishar import arms, combat, powers, strain, training
from rules.talishar.house import House
from rules.talishar.items import Power
from rules.talishar.wounds import BODY
from tests.rules.talishar.cast import (
    BOLT,
    LIGHT,
    SHIELD,
    changed,
    level,
    lines,
    person,
    rolling,
    xp,
)

SCHOOLS = [("magic", "physical"), ("psionic", "mental")]


def use(actor, action, faces, at=None, targets=(), task=None, **house):
    with rolling(*faces, **house) as context:
        return powers.use(context, actor, arms.strike(actor.sheet, action, at), targets, task=task)


def spent(school, attribute, current=12):
    """Level 3 in the school, with all three levels used."""
    shield = structs.replace(SHIELD, school=school)
    actor = person("Ann", shield, **{school: 3, attribute: (current, 12)})
    return changed(actor, used_today={school: 3})


@pytest.mark.parametrize(("magic", "expected"), [(1, 2), (2, 2), (3, 3), (7, 4)])
def test_a_power_grows_with_its_school(magic, expected):
    power = Power(name="Dart", base_level=2, growth=3)
    assert person(magic=magic, psionic=20).sheet.level_of(power) == expected


def test_a_lower_level_costs_less_and_rolls_fewer_dice_for_the_same_damage():
    mage = person("Ann", BOLT, magic=5)
    with rolling(4) as context:
        blow = arms.strike(mage.sheet, "power:bolt", 1)
        outcome = combat.attack(context, mage, blow, [person("Bo")])
    assert (outcome.verdict, outcome.latest(mage).sheet.used_today) == ("3 Physical", {"magic": 1})


@pytest.mark.parametrize(
    ("magic", "at", "kind", "reason"),
    [(0, 1, Objection, "Magic 1"), (1, 3, Objection, "only at level 2"), (1, -1, Refusal, "1 or")],
)
def test_a_power_needs_its_school_and_its_level(magic, at, kind, reason):
    with pytest.raises(kind, match=reason):
        use(person("Ann", LIGHT, magic=magic), "power:light", [], at)


@pytest.mark.parametrize(("school", "foreign"), [("magic", "psionic"), ("psionic", "magical")])
def test_a_power_cannot_attack_as_the_other_school(school, foreign):
    with pytest.raises(ValueError, match="attacks as"):
        Power(name="Odd", school=school, attack_type=foreign)


def test_a_narrated_power_rolls_combat_dice_in_a_fight_and_a_check_outside():
    mage = person("Ann", LIGHT, magic=3)
    fighting = use(mage, "power:light", [1, 4], targets=[person("Bo")])
    assert (fighting.title, fighting.verdict) == ("Ann uses Light at level 2 on Bo", "Success")
    calm = use(mage, "power:light", [1, 1, 5], task=4)
    assert (calm.verdict, xp(calm)) == ("Success", [("ann", "skill:magic", 12)])
    assert calm.latest(mage).sheet.used_today == {"magic": 2}


def test_a_protection_is_paid_for_once_and_lasts_until_the_fight_ends():
    mage, bo = person("Ann", SHIELD, magic=3), person("Bo", defense=4)
    outcome = use(mage, "power:shield", [], targets=[bo])
    warded = outcome.latest(bo)
    defence = arms.guard(House(), warded.sheet, "physical")
    assert (defence.name, defence.protection, defence.dice) == ("Shield", 3, 2)
    assert outcome.latest(mage).sheet.used_today == {"magic": 2}
    assert ticking.fight_ends(BODY, [warded], run_out=False).latest(warded).sheet == bo.sheet


def test_a_protection_whose_check_fails_still_costs():
    sheet = use(person("Ann", SHIELD, magic=2), "power:shield", [1, 1], task=2).actors["ann"].sheet
    assert (sheet.effects, sheet.used_today) == ({}, {"magic": 2})


@pytest.mark.parametrize(("school", "attribute"), SCHOOLS)
def test_two_levels_over_is_cn_6_and_risks_two(school, attribute):
    actor = spent(school, attribute)
    warning = strain.strain(House(), actor.sheet, school, 2).warning
    assert warning == f"{attribute.title()} check, CN 6, risks 2 levels (11.2% to fail)"
    failed = use(actor, "power:shield", [5] * 12)
    assert level(failed, actor, attribute) == 10
    assert "ward:shield" in failed.latest(actor).sheet.effects
    assert xp(use(actor, "power:shield", [6] * 12)) == [("ann", attribute, 14)]


@pytest.mark.parametrize(("school", "attribute"), SCHOOLS)
def test_strain_adds_up_through_the_day(school, attribute):
    actor, story = spent(school, attribute), []
    for faces in ([2] * 12, [6] * 11, [2] * 11):
        outcome = use(actor, "power:shield", faces, 1)
        loss = actor.sheet.attributes[attribute].current - level(outcome, actor, attribute)
        story.append((next(outcome.report().rolls).numbers["CN"], loss))
        actor = outcome.latest(actor)
    assert story == [(5, 1), (6, 0), (7, 3)]


def test_strain_stops_at_0():
    actor = spent("magic", "physical", current=1)
    outcome = use(actor, "power:shield", [2])
    assert level(outcome, actor) == 0
    assert "Ann falls unconscious." in lines(outcome)


def test_each_school_has_its_own_allowance():
    sheet = changed(person(magic=2, psionic=3), used_today={"magic": 2}).sheet
    assert strain.strain(House(), sheet, "psionic", 3) is None
    assert strain.strain(House(), sheet, "magic", 1).excess == 1


@pytest.mark.parametrize(("seconds", "left"), [(HOUR - 1, 0), (HOUR, 3)])
def test_the_allowance_returns_when_the_day_changes(seconds, left):
    actor = spent("magic", "physical")
    with rolling(clock=DAY - HOUR) as context:
        outcome = training.pass_time(context, [actor], seconds)
    assert strain.allowance_left(outcome.latest(actor).sheet, "magic") == left


def test_an_unseen_caster_s_wards_are_named_by_their_type_and_so_do_not_replace_each_other():
    veil = structs.replace(SHIELD, name="Veil", key="veil", attack_type="magical")
    mage, bo = structs.replace(person("Ann", SHIELD, veil, magic=6), hidden=True), person("Bo")
    for action in ("power:shield", "power:veil"):
        bo = use(mage, action, [], targets=[bo]).latest(bo)
    names = [each.name for each in bo.sheet.effects.values()]
    assert names == ["Unseen physical ward", "Unseen magical ward"]
