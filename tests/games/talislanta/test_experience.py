import pytest

from rules.clock import DAY, WEEK
from tests.calendars.helpers import adopt


def award(cast, amount):
    who = [cast.guard.key, cast.thief.key]
    cast.rm.does("talislanta-xp", amount=amount, reason="The road is open", who=who)


def test_an_award_needs_a_reason_which_goes_into_the_xp_log(cast):
    refused = cast.rm.post("talislanta-xp", amount=5, who=cast.guard.key)
    assert refused.context["form"].errors == {"reason": ["Give a reason for the award."]}
    award(cast, 5)
    assert "The road is open" in cast.ben.read("sheet-xp", cast.thief)
    assert cast.ana.post("talislanta-xp", amount=5).status_code == 403


def test_improving_costs_twice_the_new_level_once_a_week(cast):
    improve = {"query": "skill=long blades"}
    assert "costs 12 XP" in cast.ana.is_refused("talislanta-improve", cast.guard, **improve)
    award(cast, 50)
    cast.ana.does("talislanta-improve", cast.guard, **improve)
    assert "Day 8, 08:00" in cast.ana.is_refused("talislanta-improve", cast.guard, **improve)
    cast.rm.does("talislanta-improve", cast.guard, overrule="", **improve)
    cast.rm.does("clock", preset=WEEK)
    cast.ana.does("talislanta-improve", cast.guard, **improve)
    sheet = cast.sheet(cast.guard)
    assert (sheet.skills["long blades"].level, sheet.experience.xp) == (8, 50 - 12 - 14 - 16)


@pytest.mark.parametrize(("who", "cost"), [("thief", 10), ("guard", 20)])
def test_a_ten_week_skill(cast, who, cost):
    character = getattr(cast, who)
    award(cast, 20)
    assert f"Locks: {cost} XP, 10 weeks" in cast.rm.read("talislanta-learn", character)
    cast.rm.does("talislanta-learn", character, skill="locks")
    assert cast.sheet(character).experience.xp == 20 - cost
    cast.rm.does("clock", preset=10 * WEEK - DAY)
    assert "locks" not in cast.sheet(character).skills
    cast.rm.does("clock", preset=DAY)
    assert cast.sheet(character).skills["locks"].level == 1


def test_a_study_ends_on_a_date_that_only_its_holder_sees_in_the_calendar(cast):
    adopt(cast)
    award(cast, 10)
    cast.ben.does("talislanta-learn", cast.thief, skill="locks")
    assert "until 21 Sheaving 412 AL, 08:00" in cast.ben.read("sheet", cast.thief)
    assert "finishes learning Locks" in cast.ben.read("game-calendar", date="Sheaving")
    assert "finishes learning" not in cast.ana.read("game-calendar", date="Sheaving")


def test_giving_up_a_study_refunds_nothing(cast):
    award(cast, 10)
    cast.ben.does("talislanta-learn", cast.thief, skill="locks")
    assert "stays spent" in cast.ben.read("talislanta-abandon", cast.thief, skill="locks")
    cast.ben.does("talislanta-abandon", cast.thief, query="skill=locks")
    assert (cast.sheet(cast.thief).studies, cast.sheet(cast.thief).experience.xp) == ({}, 0)


def test_coins_are_split(cast):
    cast.rm.does("talislanta-coins", coins=7, split="on", who=[cast.guard.key, cast.thief.key])
    assert [cast.sheet(each).purse.coins for each in (cast.guard, cast.thief)] == [3, 3]
