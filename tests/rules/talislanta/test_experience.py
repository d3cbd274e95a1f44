import pytest
from msgspec import structs

from rules.clock import DAY, START, WEEK
from rules.refusal import Objection, Refusal
from rules.talislanta.experience import abandon, award, improve, learn, pass_time
from rules.talislanta.sheet import MAX_XP
from tests.rules.talislanta.cast import BOOK, at, changed, person, read_by

TRACKING = BOOK["Tracking"]


def amounts(outcome):
    return [(each.character, each.amount) for each in outcome.awards]


def studying(actor, *names):
    for name in names:
        actor = learn(at(), actor, BOOK[name]).latest(actor)
    return actor


def test_an_award_goes_whole_to_each_with_its_reason():
    ann, bob = person(xp=3), person("Bob")
    outcome = award([ann, bob], 5, "Saved the ferry")
    assert (outcome.title, amounts(outcome)) == ("Saved the ferry", [("ann", 5), ("bob", 5)])
    assert outcome.latest(ann).sheet.experience.xp == 8
    assert read_by(outcome, bob) == ["Awarded to Ann and Bob.", "Bob: 0 → 5 XP."]


def test_improving_costs_twice_the_new_level_once_a_week():
    ann = person(xp=40, arcane_lore=5, INT=3, stealth=0)
    outcome = improve(at(START), ann, "arcane lore")
    ann = outcome.latest(ann)
    assert amounts(outcome) == [("ann", -12)]
    assert (ann.sheet.skills.get("arcane lore").level, ann.sheet.experience.xp) == (6, 28)

    with pytest.raises(Objection, match="until Day 8, 08:00"):
        improve(at(START + WEEK - 1), ann, "arcane lore")
    assert amounts(improve(at(START + WEEK), ann, "arcane lore")) == [("ann", -14)]
    assert amounts(improve(at(START, overruling=True), ann, "arcane lore")) == [("ann", -14)]
    assert amounts(improve(at(START), ann, "stealth")) == [("ann", -2)]


@pytest.mark.parametrize(
    ("background", "cost"),
    [((), 20), (("Lamp scholar",), 20), (("Lamp scholar", "Border scout"), 10)],
)
def test_a_ten_week_skill_costs_10_if_preferred_and_else_20(background, cost):
    outcome = learn(at(), person("Ann", *background, xp=20), TRACKING)
    assert amounts(outcome) == [("ann", -cost)]
    assert any("teacher" in line for line in read_by(outcome)) == (cost == 20)


def test_a_races_skills_are_preferred():
    assert amounts(learn(at(), person("Ann", "Cragwing", xp=2), BOOK["Climbing"])) == [("ann", -2)]


def test_a_skill_arrives_at_level_1_and_preferred_when_its_weeks_have_passed():
    ann = studying(person(xp=20), "Tracking")
    assert not ann.sheet.skills.get("tracking")
    assert not ann.sheet.prefers("tracking")
    assert pass_time(at(), [ann], 10 * WEEK - 1).actors == {}
    sheet = pass_time(at(10 * WEEK - 1), [ann], 1).latest(ann).sheet
    assert (sheet.skills.get("tracking").level, sheet.studies) == (1, {})
    assert sheet.prefers("tracking")


def test_studies_finish_in_order_but_not_for_the_dead():
    ann = studying(person(xp=30), "Tracking", "Climbing")
    bob = changed(studying(person("Bob", xp=30), "Riding"), dead=True)
    outcome = pass_time(at(), [ann, bob], 100 * DAY)
    assert read_by(outcome) == [
        "Day 15, 00:00: Ann has learned Climbing.",
        "Day 71, 00:00: Ann has learned Tracking.",
    ]
    assert set(outcome.latest(ann).sheet.skills) == {"climbing", "tracking"}


def test_a_study_never_lowers_a_skill_that_was_added_by_hand():
    ann = studying(person(xp=20), "Tracking")
    ann = ann.having(ann.sheet.knowing(structs.replace(TRACKING, attribute="WIL"), 4))
    assert pass_time(at(), [ann], 10 * WEEK).latest(ann).sheet.skills == ann.sheet.skills


def test_giving_up_returns_nothing():
    ann = studying(person(xp=20), "Tracking")
    assert abandon(ann, "tracking").latest(ann) == person()


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda: award([person()], 5, " "), "reason"),
        (lambda: award([person()], 0, "Luck"), "from 1 to"),
        (lambda: award([person(xp=MAX_XP)], 1, "Luck"), "cannot hold"),
        (lambda: improve(at(), person(xp=11, locks=5), "locks"), "costs 12 XP, and Ann has 11"),
        (lambda: improve(at(), person(xp=99), "locks"), "must learn"),
        (lambda: improve(at(), person(xp=999, locks=200), "locks"), "up to 200"),
        (lambda: learn(at(), person(xp=19), TRACKING), "costs 20 XP"),
        (lambda: learn(at(), person(xp=99, tracking=0), TRACKING), "already knows"),
        (lambda: learn(at(), studying(person(xp=99), "Tracking"), TRACKING), "until Day 71"),
        (lambda: learn(at(), changed(person(xp=99), dead=True), TRACKING), "is dead"),
        (lambda: abandon(person(), "tracking"), "not learning"),
    ],
)
def test_refusals(action, why):
    with pytest.raises(Refusal, match=why):
        action()
