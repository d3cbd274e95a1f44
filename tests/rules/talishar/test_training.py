import pytest

from rules.belongings import Purse
from rules.clock import DAY, MONTH, START, WEEK
from rules.refusal import Objection, Refusal
from rules.report import Heading
from rules.talishar import checks, training
from rules.talishar.traits import trait
from tests.rules.talishar.cast import SKILLS, changed, person, rolling, seeded

MAGE = changed(person(mental=4, magic=2), purse=Purse(coins=50))


def enrolled(actor, track="skill:magic", price=0, **circumstances):
    context = seeded(clock=START, **circumstances)
    kind = SKILLS.get(track.removeprefix("skill:"))
    asked = training.ask(context, actor, trait(actor.sheet, track, SKILLS), kind).latest(actor)
    return training.begin(context, asked, price).latest(actor)


def after(actor, seconds, faces):
    with rolling(*faces, clock=START) as context:
        return training.pass_time(context, [actor], seconds)


def missing(actor, days, clock=START):
    return training.miss(seeded(clock=clock), actor, days).latest(actor)


def test_magic_2_reaches_4_in_three_weeks_and_then_four():
    mage = MAGE
    for weeks, cn in ((3, 3), (4, 4)):
        mage = enrolled(mage.having(mage.sheet.with_skill("magic", xp=150)), price=20)
        assert not after(mage, weeks * WEEK - 1, []).actors
        outcome = after(mage, weeks * WEEK, [1, 1, 1, cn])
        mage = outcome.latest(mage)
        assert (next(outcome.report().rolls).numbers["CN"], outcome.awards) == (cn, [])
        assert (mage.sheet.skills["magic"].level, mage.sheet.skills["magic"].xp) == (weeks, 0)
    assert (mage.sheet.purse.coins, mage.sheet.course) == (10, None)


def test_failure_loses_time_and_money_but_not_xp():
    mage = enrolled(MAGE.having(MAGE.sheet.with_skill("magic", xp=150)), price=50)
    sheet = after(mage, MONTH, [2] * 4).latest(mage).sheet
    assert (sheet.skills["magic"].level, sheet.skills["magic"].xp) == (2, 150)
    assert (sheet.purse.coins, sheet.course) == (0, None)


@pytest.mark.parametrize(("face", "full"), [(4, 4), (5, 5)])
def test_an_attribute_trains_at_cn_5(face, full):
    mage = enrolled(MAGE, "mental")
    mental = after(mage, 5 * WEEK, [face] * 4).latest(mage).sheet.attributes["mental"]
    assert (mental.full, mental.current) == (full, full)


def test_a_new_skill_takes_a_week_even_if_trained_only():
    mage = enrolled(MAGE, "skill:psionic")
    learned = after(mage, WEEK, [2] * 4).latest(mage).sheet.skills["psionic"]
    assert (learned.level, learned.role, learned.attribute) == (1, "psionic", "mental")
    assert "psionic" not in after(mage, WEEK, [1] * 4).latest(mage).sheet.skills


@pytest.mark.parametrize(("meanwhile", "cap", "result"), [(1, None, 2), (3, None, 4), (3, 3, 3)])
def test_success_is_one_level_even_if_the_level_has_moved(meanwhile, cap, result):
    mage = enrolled(MAGE)
    mage = mage.having(mage.sheet.with_skill("magic", level=meanwhile, cap=cap))
    assert after(mage, MONTH, [6] * 4).latest(mage).sheet.skills["magic"].level == result


def test_the_unconscious_fail_the_final_check():
    mage = enrolled(MAGE)
    outcome = after(mage.having(mage.sheet.with_attribute("physical", current=0)), MONTH, [])
    assert outcome.parts[0].verdict == "Failure"


@pytest.mark.parametrize(("weeks", "limit"), [(1, 1), (3, 2), (4, 3), (8, 7)])
def test_missed_days_delay_the_end_and_then_start_it_over(weeks, limit):
    mage = enrolled(person(magic=weeks - 1))
    for day in range(1, limit):
        mage = missing(mage, 1)
        assert mage.sheet.course.ends == START + weeks * WEEK + day * DAY
    course = missing(mage, 1, clock=START + (limit + 2) * DAY).sheet.course
    assert (course.missed, course.ends) == (0, START + (limit + 3) * DAY + weeks * WEEK)


def test_other_tasks_are_refused_except_on_a_missed_day():
    def attempt(actor, clock):
        return checks.check(seeded(clock=clock), actor, trait(actor.sheet, "mental"), 1)

    mage = enrolled(MAGE)
    with pytest.raises(Objection, match="in training"):
        attempt(mage, START)
    assert attempt(missing(mage, 1), START).verdict
    with pytest.raises(Objection, match="in training"):
        attempt(missing(mage, 1), START + DAY)


def test_a_month_settles_every_course_in_order():
    slow, quick = enrolled(MAGE), enrolled(person("Bo"), "skill:lore")
    outcome = training.pass_time(seeded(clock=START), [slow, quick], MONTH)
    assert [part.text for part in outcome.parts if isinstance(part, Heading)] == [
        "Day 8, 08:00: Bo finishes training Lore",
        "Day 22, 08:00: Ann finishes training Magic",
    ]


@pytest.mark.parametrize(
    ("actor", "track", "price", "reason"),
    [
        (MAGE, "skill:magic", 51, "the price is 51"),
        (MAGE.having(MAGE.sheet.with_skill("magic", cap=2)), "skill:magic", 0, "cap of 2"),
        (person(perception=0), "perception", 0, "Perception 0"),
        (person(perception=0), "skill:tracking", 0, "Perception 0"),
    ],
)
def test_what_the_rules_object_to_the_rm_may_allow(actor, track, price, reason):
    with pytest.raises(Objection, match=reason):
        enrolled(actor, track, price)
    before = trait(actor.sheet, track, SKILLS)
    pupil = enrolled(actor, track, price, overruling=True)
    faces = [6] * max(1, actor.sheet.attributes[before.attribute].current)
    assert trait(after(pupil, MONTH, faces).latest(pupil).sheet, track).level == before.level + 1


def test_one_course_at_a_time():
    mage = enrolled(MAGE)
    with pytest.raises(Refusal, match="already has a course"):
        enrolled(mage, "mental")
    assert training.abandon(mage).latest(mage).sheet.course is None
