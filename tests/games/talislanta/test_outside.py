"""The three rules from outside the rulebook, and a casting's modifiers."""

import pytest
from msgspec import structs

from campaigns.models import Campaign
from games.talislanta.choices import ChosenTerms
from rules.sheets import Nature
from rules.talislanta import spells
from rules.talislanta.house import House
from tests.games.talislanta.cast import resheet, with_a_mage
from tests.games.talislanta.test_fights import strike
from tests.games.talislanta.test_rolls import odds
from tests.play.brawl import Brawl


def house(**rules):
    Campaign.objects.update(house_rules=rules)


def modifier(cast):
    return next(cast.last.report.rolls).numbers["modifier"]


def turn(cast, character):
    own = cast.fight.fight.combatants[character.key]
    return "over" if own.acted else own.taken


def ruling(cast, entry, result):
    through = cast.last.key
    cast.rm.does("overrule", entry, result=result, through=through)


@pytest.fixture
def mage(cast):
    return with_a_mage(cast)


def breathe(cast, **more):
    fields = {"target": cast.thief.key, "level": 1} | more
    cast.ana.does("talislanta-cast", cast.guard, query="spell=kiln+breath", **fields)


def spells_today(cast):
    return cast.sheet(cast.guard).tiring.spells


def test_a_success_ends_the_turn_without_the_house_rule(skirmish, faces):
    faces(10)
    strike(skirmish)
    assert turn(skirmish, skirmish.guard) == "over"


def test_each_further_roll_is_at_five_less_until_one_fails(skirmish, faces):
    house(more_actions=True)
    faces(1)
    strike(skirmish)
    assert (modifier(skirmish), turn(skirmish, skirmish.guard)) == (5, 1)
    assert "action 2, at −5 by house rule" in skirmish.ana.read("table")
    dialog = skirmish.ana.read("talislanta-attack", skirmish.guard)
    assert odds(dialog) == [0, 25, 25, 45, 5]
    assert "further action −5" in dialog
    assert "from outside the rulebook" in dialog
    faces(6, 10)
    strike(skirmish)
    strike(skirmish)
    assert (modifier(skirmish), turn(skirmish, skirmish.guard)) == (-5, "over")
    assert "Action 3 of the turn, at −10 by house rule." in skirmish.ben.read("table")

    skirmish.rm.does("undo", skirmish.last)
    assert turn(skirmish, skirmish.guard) == 2


def test_a_creatures_own_actions_take_no_penalty(skirmish, faces):
    house(more_actions=True)
    resheet(skirmish, skirmish.guard, lambda s: structs.replace(s, nature=Nature(actions=2)))
    found = []
    for face in (1, 1, 1):
        faces(face)
        strike(skirmish, penalty=5 * (not found))
        found.append(modifier(skirmish))
    assert (found, turn(skirmish, skirmish.guard)) == ([0, 5, -5], "over")


def test_a_success_ruled_a_failure_takes_back_what_it_earned(skirmish, faces):
    house(more_actions=True)
    faces(1, 6)
    strike(skirmish)
    first = skirmish.last
    strike(skirmish)

    ruling(skirmish, first, "FAILURE")

    assert turn(skirmish, skirmish.guard) == "over"
    assert skirmish.sheet(skirmish.robber).suggested_damage == 0
    assert "Toll robber's turn" in skirmish.rm.read("table")
    skirmish.rm.does("undo", skirmish.last)
    assert turn(skirmish, skirmish.guard) == 2


def test_a_failure_ruled_a_success_gives_the_turn_back(skirmish, faces):
    house(more_actions=True)
    before = skirmish.fight.fight
    faces(1)
    strike(skirmish, penalty=3)
    missed = skirmish.last

    ruling(skirmish, missed, "PARTIAL")

    assert (turn(skirmish, skirmish.guard), skirmish.fight.fight.counted) == (1, before.counted)
    skirmish.rm.does("undo", skirmish.last)
    assert turn(skirmish, skirmish.guard) == "over"
    skirmish.rm.does("end-turn", skirmish.robber)
    ruling(skirmish, missed, "PARTIAL")
    assert (turn(skirmish, skirmish.guard), turn(skirmish, skirmish.robber)) == ("over", "over")


def test_the_turn_comes_back_too_if_the_ruling_undoes_all_that_was_played_since(db):
    brawl = Brawl("talislanta", "axyb")
    house(damage="at once", more_actions=True)
    brawl.arm("a", "stunned")
    missed = brawl.send(structs.replace(brawl.attack("a", "x"), terms=ChosenTerms(penalty=4)))
    answer = brawl.hits("x", "a")
    assert answer in brawl.rule(missed, "FULL")
    assert (brawl.turn, brawl.cast.fight.fight.combatants[brawl.keys["a"]].taken) == ("a", 1)


def test_automatic_play_takes_no_further_action_and_the_forecast_says_so(skirmish, faces):
    house(more_actions=True)
    skirmish.ana.does("end-turn", skirmish.guard)
    action = next(iter(skirmish.sheet(skirmish.robber).offered))
    faces(15)
    skirmish.rm.does(
        "talislanta-attack", skirmish.robber, action=action, targets=skirmish.guard.key
    )
    assert turn(skirmish, skirmish.robber) == 1
    skirmish.rm.does("round-creatures")
    assert turn(skirmish, skirmish.robber) == "over"
    assert "Nobody takes the further actions" in skirmish.rm.read("fight-forecast", skirmish.fight)


def test_a_chosen_level_adds_to_the_difficulty_and_to_the_spell(mage, faces):
    def dialog(**query):
        return mage.ana.read("talislanta-cast", mage.guard, spell="kiln breath", **query)

    assert "difficulty 4: modifier" in dialog()
    assert "difficulty 6, bonus 3: modifier +1" in dialog(level=6, bonus=3)
    assert "From outside the rulebook: choosing a level." in dialog()
    assert "1d4 + 12 fire damage" in dialog(level=6)
    faces(15, 2)
    breathe(mage, level=5, penalty=1)
    assert modifier(mage) == -2
    assert mage.sheet(mage.thief).hit_points.current == 20 - (2 + 2 * 5)
    assert "cast at level 5" in mage.ben.read("table")


def test_the_usual_level_has_even_odds_of_a_full_success(mage):
    sheet = mage.sheet(mage.guard)
    spell = sheet.spells["kiln breath"]

    def level(spell, **rules):
        return spells.level_for(House(**rules), sheet, spell)

    assert level(spell) == 4
    assert level(spell, full_from=7) == 6
    assert level(structs.replace(spell, difficulty=30)) == 1
    assert level(structs.replace(spell, results=())) == 1
    assert level(structs.replace(spell, chooses_level=False)) == 6


def test_spells_past_will_tire_until_a_rest(mage, faces):
    house(tiring=True)
    found = []
    for _ in range(5):
        faces(1, 1)
        breathe(mage)
        found.append(modifier(mage) - 3)
    assert found == [0, 0, 0, -1, -2]
    assert "<b>5</b>, 3 too many" in mage.ana.read("sheet", mage.guard)
    assert "Tired: −3 to castings" in mage.ana.read("sheet", mage.guard)
    mage.rm.does("talislanta-rest", who=mage.guard.key)
    assert "<b>0</b> of 2" in mage.ana.read("sheet", mage.guard)


def test_a_critical_does_not_tire_whether_rolled_or_ruled(mage, faces):
    house(tiring=True)
    faces(20, 1)
    breathe(mage)
    critical = mage.last
    assert spells_today(mage) == 0
    faces(1, 1)
    breathe(mage)
    failed = mage.last
    ruling(mage, critical, "FULL")
    assert spells_today(mage) == 2
    mage.rm.does("undo", mage.last)
    ruling(mage, failed, "CRITICAL")
    assert spells_today(mage) == 0

    mage.rm.does("talislanta-rest", who=mage.guard.key)
    faces(1, 1)
    breathe(mage)
    ruling(mage, critical, "FULL")
    assert spells_today(mage) == 1


def test_nobody_tires_without_the_house_rule(mage, faces):
    faces(1, 1)
    breathe(mage)
    assert mage.sheet(mage.guard).tiring is None
    assert "Spells today" not in mage.ana.read("sheet", mage.guard)


@pytest.mark.parametrize(("wrong", "right", "ruled"), [(1, 15, "FULL"), (15, 1, "FAILURE")])
def test_a_ruling_leaves_turns_and_ticks_as_if_it_had_been_rolled(db, wrong, right, ruled):
    brawl = Brawl("talislanta", "axyb")
    house(damage="at once", more_actions=True)
    for name in "ax":
        brawl.lay(name, "poisoned")

    def state():
        fight = brawl.cast.fight.fight
        own = fight.combatants[brawl.keys["a"]]
        bodies = [(brawl.health(name), brawl.effects(name)) for name in "axy"]
        return brawl.turn, own.taken, fight.counted, bodies

    attack = structs.replace(brawl.attack("a", "y"), terms=ChosenTerms(penalty=4))
    rolled, expected = brawl.send(attack, [right]), state()
    assert brawl.turn == ("a" if ruled == "FULL" else "x")
    brawl.rm.does("undo", rolled)
    ruling(brawl.cast, brawl.send(attack, [wrong]), ruled)
    assert state() == expected
