import pytest
from msgspec import structs

from rules.outcome import Outcome
from rules.refusal import Objection, Refusal
from rules.report import Award
from rules.talishar import checks
from rules.talishar.checks import Challenge
from rules.talishar.house import House
from rules.talishar.traits import award, take_back, trait
from rules.words import percent
from tests.rules.talishar.cast import SKILLS, person, rolling, xp


def check(actor, track, task, faces, situation=0, called=False, **house):
    subject = trait(actor.sheet, track, SKILLS)
    with rolling(*faces, **house) as context:
        return checks.check(context, actor, subject, task, situation, called=called)


def test_the_rulebooks_table_of_cn_and_xp():
    tests = [Challenge(level=10, task=10 + gap) for gap in range(-5, 6)]
    assert [test.cn for test in tests] == [2, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9]
    assert [test.xp for test in tests] == [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20]


def test_a_novice_smith_fails_a_level_20_sword():
    outcome = check(person(blacksmithing=1), "skill:blacksmithing", 20, [6, 6, 5])
    (roll,) = outcome.parts
    assert (roll.numbers["CN"], roll.dice[0].total, outcome.verdict) == (23, 17, "Failure")
    assert roll.chance == pytest.approx(1 / 648)
    assert not outcome.actors


@pytest.mark.parametrize(
    ("level", "task", "modifier", "chance", "as_written"),
    [
        (1, 1, 0, "50.0%", "50.0%"),
        (1, 1, -3, "13.9%", "0.0%"),
        (1, 1, -6, "8.3%", "0.0%"),
        (1, 1, 3, "83.3%", "83.3%"),
        (3, 3, -3, "36.1%", "0.0%"),
        (4, 12, 0, "10.7%", "10.7%"),
        (1, 200, 0, "<0.1%", "<0.1%"),
        (200, 1, 0, ">99.9%", ">99.9%"),
    ],
)
def test_chances(level, task, modifier, chance, as_written):
    test = Challenge(level=level, task=task, modifier=modifier)
    assert percent(test.chance) == chance
    assert percent(structs.replace(test, as_written=True).chance) == as_written


@pytest.mark.parametrize(
    ("physical", "task", "faces", "marks"),
    [
        pytest.param(10, 2, [3, 4], ["miss", "hit"], id="any one die is enough"),
        pytest.param(19, 2, [1, 2], ["miss", "hit"], id="a 1 fails only its own die"),
        pytest.param(10, 4, [6, 5], ["hit", "miss"], id="a 6 that is enough stops"),
        pytest.param(10, 5, [6, 1, 6, 2], ["miss", "hit"], id="a 1 fails a die that rolled on"),
        pytest.param(12, 9, [6, 2, 6, 3], ["miss", "hit"], id="the modifier counts once"),
        pytest.param(7, 2, [6, 2, 5], ["hit", "miss"], id="a 6 rolls on under a penalty"),
    ],
)
def test_each_die_is_judged_alone(physical, task, faces, marks):
    outcome = check(person(physical=physical, climbing=2), "skill:climbing", task, faces)
    assert [die.mark for die in outcome.parts[0].dice] == marks
    assert outcome.verdict == ("Success" if "hit" in marks else "Failure")


def test_as_written_sixes_roll_on_only_above_cn_6():
    weak = person(physical=7, climbing=1)
    assert check(weak, "skill:climbing", 3, [6], skill_modifier="as written").verdict == "Failure"
    assert check(weak, "skill:climbing", 4, [6, 4], skill_modifier="as written").tone == "good"


@pytest.mark.parametrize(
    ("rule", "weak", "strong"),
    [("full", -5, 5), ("as written", -5, 5), ("third", -1, 1), ("none", 0, 0)],
)
def test_a_skill_takes_the_full_levels_modifier_and_the_situations(rule, weak, strong):
    for physical, expected in ((5, weak), ((1, 15), strong)):
        sheet = person(physical=physical, climbing=1).sheet
        subject = trait(sheet, "skill:climbing")
        test = checks.challenge(House(skill_modifier=rule), sheet, subject, 1, 2)
        assert test.modifier == expected + 2


@pytest.mark.parametrize(("rule", "modifier"), [(False, 1), (True, 6)])
def test_an_attribute_rolls_its_current_level(rule, modifier):
    sheet = person(physical=(3, 15)).sheet
    test = checks.challenge(House(attribute_modifier=rule), sheet, trait(sheet, "physical"), 5, 1)
    assert (test.dice, test.cn, test.xp, test.modifier) == (3, 6, 14, modifier)


def test_xp_is_given_once_to_the_thing_rolled():
    outcome = check(person(climbing=2), "skill:climbing", 3, [5, 6])
    assert xp(outcome) == [("ann", "skill:climbing", 12)]
    assert outcome.actors["ann"].sheet.skills["climbing"].xp == 12


@pytest.mark.parametrize(("called", "awards"), [(False, 0), (True, 1)])
def test_xp_may_be_kept_for_called_checks(called, awards):
    outcome = check(person(climbing=1), "skill:climbing", 1, [6], called=called, check_xp="called")
    assert len(outcome.awards) == awards


def test_untrained_is_one_die_and_no_xp():
    outcome = check(person(), "skill:climbing", 1, [5])
    assert (outcome.title, outcome.verdict) == ("Ann rolls Climbing, untrained", "Success")
    assert (outcome.parts[0].numbers["CN"], outcome.actors) == (5, {})


@pytest.mark.parametrize(
    ("actor", "track", "reason"),
    [
        (person(), "skill:magic", "takes training"),
        (person(perception=0), "perception", "Perception 0"),
        (person(perception=0, tracking=1), "skill:tracking", "Perception 0"),
        (person(mental=(0, 10), climbing=1), "skill:climbing", "unconscious"),
    ],
)
def test_the_rules_object_before_rolling_and_the_rm_may_overrule(actor, track, reason):
    with pytest.raises(Objection, match=reason):
        check(actor, track, 1, [])
    with rolling(2, overruling=True) as context:
        checks.check(context, actor, trait(actor.sheet, track, SKILLS), 1)
    assert reason in next(iter(context.overruled))


@pytest.mark.parametrize(
    ("faces", "verdict", "awards"),
    [
        ([4, 4, 3, 6, 1], "Ann wins", [("ann", "skill:stealth", 10)]),
        ([4, 3, 3, 4, 4], "Bo wins", [("bo", "skill:searching", 10)]),
        ([4, 3, 3, 4, 3], "Tie", []),
    ],
)
def test_opposed_checks_compare_successes_at_cn_4(faces, verdict, awards):
    ann, bo = person(stealth=3), person("Bo", searching=2)
    with rolling(*faces) as context:
        outcome = checks.opposed(
            context, ann, trait(ann.sheet, "skill:stealth"), bo, trait(bo.sheet, "skill:searching")
        )
    assert (outcome.verdict, xp(outcome)) == (verdict, awards)


def test_nobody_opposes_themselves():
    ann = person()
    with rolling() as context, pytest.raises(Refusal, match="two characters"):
        checks.opposed(context, ann, trait(ann.sheet, "mental"), ann, trait(ann.sheet, "physical"))


def gain(sheet, track, amount, kind="player"):
    outcome = Outcome("")
    actor = award(outcome, person(kind=kind).having(sheet), Award("ann", track, amount))
    return actor, outcome


def test_level_14_with_1490_xp_gains_12():
    sheet = person(physical=(9, 14)).sheet.with_attribute("physical", xp=1490)
    risen = gain(sheet, "physical", 12)[0].sheet.attributes["physical"]
    assert (risen.full, risen.current, risen.xp) == (15, 10, 2)


def test_xp_carries_over_repeatedly():
    skill = gain(person(lore=1).sheet, "skill:lore", 530)[0].sheet.skills["lore"]
    assert (skill.level, skill.xp) == (3, 30)


def test_xp_stops_at_a_cap_and_the_log_says_what_was_kept():
    sheet = person(lore=4).sheet.with_skill("lore", xp=495, cap=5)
    actor, outcome = gain(sheet, "skill:lore", 20)
    assert (actor.sheet.skills["lore"].level, actor.sheet.skills["lore"].xp) == (5, 0)
    assert xp(outcome) == [("ann", "skill:lore", 5)]
    assert gain(actor.sheet, "skill:lore", 20)[0].sheet == actor.sheet


@pytest.mark.parametrize("cap", [None, 15])
def test_taking_xp_back_restores_the_level(cap):
    sheet = person(physical=14).sheet.with_attribute("physical", xp=1490, cap=cap)
    actor, outcome = gain(sheet, "physical", 12)
    take_back(outcome, actor, outcome.awards[0])
    assert outcome.latest(actor).sheet == sheet
    assert sum(earned.amount for earned in outcome.awards) == 0


def test_creatures_and_the_unperceiving_keep_no_xp():
    assert not gain(person().sheet, "physical", 10, kind="creature")[1].awards
    assert not gain(person(perception=0, tracking=1).sheet, "skill:tracking", 10)[1].awards
