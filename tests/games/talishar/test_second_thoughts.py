"""Undo and rulings leave a world that play could have reached."""

from campaigns.log import undo
from rules.clock import DAY, MONTH
from tests.characters.shelves import record_as_sent
from tests.games.talishar.test_fights import physical, strike, turn
from tests.history.test_exports import rows_for


def undo_all(cast, entry):
    """The entries that were offered with it."""
    chain = cast.rm.get("undo", entry).context["chain"]
    cast.rm.does("undo", entry, through=chain[-1].key)
    return chain


def mortal_blow(cast, faces):
    """Brann, on 3 of his 12, is struck by a goblin for more than takes him to −6."""
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=9)
    goblin = cast.goblins[0]
    weapon = f"ability:{next(iter(goblin.sheet.abilities))}"
    faces(5, 1, 1, 1)
    aim = {"action": weapon, "targets": cast.fighter.key, "situation": 9}
    cast.rm.does("talishar-attack", goblin, overrule="", **aim)
    assert cast.sheet(cast.fighter).dying
    return cast.last, 3 - physical(cast, cast.fighter)


def test_undoing_a_blow_takes_the_death_that_was_confirmed(skirmish, faces):
    blow, _ = mortal_blow(skirmish, faces)
    skirmish.rm.does("talishar-fate", skirmish.fighter, ruling="dead")
    death = skirmish.last

    assert undo_all(skirmish, blow) == [blow, death]
    assert physical(skirmish, skirmish.fighter) == 3
    assert not skirmish.sheet(skirmish.fighter).dead


def test_ruling_no_damage_takes_the_death_that_was_confirmed(skirmish, faces):
    blow, _ = mortal_blow(skirmish, faces)
    skirmish.rm.does("talishar-fate", skirmish.fighter, ruling="dead")
    skirmish.rm.does("overrule", blow, result="none")

    assert physical(skirmish, skirmish.fighter) == 3
    assert not skirmish.sheet(skirmish.fighter).dead


def test_half_damage_on_someone_who_was_spared_leaves_what_half_the_blow_leaves(skirmish, faces):
    blow, lost = mortal_blow(skirmish, faces)
    skirmish.rm.does("talishar-fate", skirmish.fighter, ruling="unconscious")
    skirmish.rm.does("overrule", blow, result="half")

    assert physical(skirmish, skirmish.fighter) == 3 - lost // 2


def test_undoing_a_month_takes_the_course_that_began_after_it(cast):
    cast.rm.does("clock", preset=MONTH)
    month = cast.last
    cast.ben.does("talishar-train", cast.mage, track="skill:magic")
    cast.rm.does("talishar-course", cast.mage, price=0)

    assert cast.last in undo_all(cast, month)
    course = cast.sheet(cast.mage).course
    assert course is None or course.ends is None


def test_undoing_a_day_leaves_what_did_not_ask_the_time(cast):
    cast.rm.does("clock", preset=DAY)
    day = cast.last
    cast.ana.does("sheet-add", cast.fighter, "gear", item="rope")

    assert undo.chain(day) == [day]


def test_undoing_the_killing_blow_offers_the_end_of_its_fight(skirmish, faces):
    faces(6, 6, 6, 1)
    strike(skirmish, skirmish.goblins[0], situation=3)
    blow, fight = skirmish.last, skirmish.fight
    skirmish.rm.does("fight-end", fight)
    end = skirmish.last

    assert undo_all(skirmish, blow) == [blow, end]
    assert (skirmish.fight, turn(skirmish)) == (fight, "Brann")
    assert physical(skirmish, skirmish.goblins[0]) == 9


def test_undoing_a_new_weapon_takes_the_blows_struck_with_it(skirmish, faces):
    sharp = record_as_sent(skirmish.fighter.sheet.weapons["short sword"]) | {"damage": 5}
    skirmish.ana.does("sheet-edit", skirmish.fighter, "weapons", query="item=short sword", **sharp)
    edit = skirmish.last
    faces(4, 1, 1, 1)
    strike(skirmish, skirmish.goblins[0])

    assert undo.chain(edit) == [edit, skirmish.last]


def test_a_miss_can_be_ruled_a_hit_with_its_damage_and_xp(skirmish, faces):
    faces(1, 1, 1, 1)
    strike(skirmish, skirmish.goblins[0])
    skirmish.rm.does("overrule", skirmish.last, result="hit")

    assert physical(skirmish, skirmish.goblins[0]) == 9 - (3 + 2)  # One success, and his modifier.
    assert skirmish.sheet(skirmish.fighter).skills["swords"].xp > 0
    skirmish.rm.does("undo", skirmish.last)
    assert physical(skirmish, skirmish.goblins[0]) == 9
    assert skirmish.sheet(skirmish.fighter).skills["swords"].xp == 0


def test_each_attack_of_the_creatures_is_ruled_on_by_itself(skirmish, faces):
    skirmish.ana.does("end-turn", skirmish.fighter)
    faces(*[1] * 10)  # Each picks Brann and misses.
    skirmish.rm.does("round-creatures")
    both = skirmish.last

    skirmish.rm.does("overrule", both, result="2:hit")
    once = 12 - physical(skirmish, skirmish.fighter)
    assert once > 0
    rows = [row for row in rows_for(skirmish.ana) if row["Entry"] == both.key]
    stands = {row["Step"].split(" attacks")[0]: row["Stands"] for row in rows}
    assert stands == {"Goblin 1": "Miss", "Goblin 2": f"Hit: {once} Physical"}
    skirmish.rm.is_refused("overrule", both, result="2:hit")
    skirmish.rm.does("overrule", both, result="1:hit")
    assert physical(skirmish, skirmish.fighter) == 12 - 2 * once
