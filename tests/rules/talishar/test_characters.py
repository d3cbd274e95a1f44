import pytest
from msgspec import structs

from rules.belongings import Purse
from rules.refusal import Objection, Refusal
from rules.talishar import arms, creation, editing
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, Gear, Kit, Race, SkillKind
from rules.talishar.power_level import party_level, power_level
from tests.rules.talishar.cast import CATALOGUE, SKILLS, SPIKE, changed, person, rolling, seeded
from tests.rules.things import refs

ROLLED = changed(person(physical=2, mental=19, perception=1), free_levels=3).sheet


def levels(method, chosen=(), race=None):
    chosen = dict(zip(ATTRIBUTES, chosen, strict=False))
    attributes = creation.starting_attributes(House(creation=method), ROLLED, chosen, race)
    return [attribute.full for attribute in attributes.values()]


def test_three_d20_in_order_and_then_a_d6():
    with rolling(2, 19, 1, 3) as context:
        outcome = creation.roll_up(context, person())
    assert outcome.actors["ann"].sheet == ROLLED
    assert levels("in order", (20, 20, 20)) == [2, 19, 1]


def test_arranged_rolls_are_each_used_once():
    assert levels("arranged", (19, 1, 2)) == [19, 1, 2]
    with pytest.raises(Refusal, match="each of the three"):
        levels("arranged", (19, 19, 2))


def test_typed_attributes_roll_only_the_free_levels():
    with rolling(4, creation="typed") as context:
        assert creation.roll_up(context, person()).actors["ann"].sheet.free_levels == 4
    assert levels("typed", (7, 8, 9)) == [7, 8, 9]


def test_a_race_applies_afterwards_within_floors_and_its_own_caps():
    race = Race(name="Wisp", physical=-5, mental=4, perception=-5)
    assert levels("in order", race=race) == [1, 23, 0]
    assert levels("in order", race=structs.replace(race, mental_cap=21)) == [1, 21, 0]


def test_free_levels_go_on_top_of_the_starting_skills_and_must_all_be_spent():
    given = [SKILLS[key] for key in ("swords", "defense", "common (spoken)")]
    spent = {SKILLS["swords"]: 2, SKILLS["magic"]: 1, SKILLS["lore"]: 0}
    creation.insist_all_spent(ROLLED, spent)
    assert {key: s.level for key, s in creation.starting_skills(given, spent).items()} == {
        "swords": 3,
        "defense": 1,
        "common (spoken)": 1,
        "magic": 1,
    }
    for lore, reason in ((2, "1 free level to spend"), (4, "1 level more")):
        with pytest.raises(Refusal, match=reason):
            creation.insist_all_spent(ROLLED, {SKILLS["lore"]: lore})
    with pytest.raises(Refusal, match="cap of 1"):
        creation.starting_skills([], {SkillKind(name="Luck", cap=1): 2})


def test_a_kit_stacks_gear_and_treats_anything_else_as_plain_gear():
    kit = Kit(name="Odd", items=refs("Dagger", "Torch", "torch", "Wolf", "Pet rock"), coins=5)
    sheet = creation.receive_kit(person().sheet, kit, CATALOGUE)
    assert (list(sheet.weapons), sheet.purse.coins) == (["dagger"], 5)
    assert {key: g.quantity for key, g in sheet.gear.items()} == {
        "torch": 6,
        "wolf": 1,
        "pet rock": 1,
    }


def test_gifts_never_take_a_sheet_past_its_limits():
    rich = changed(person("Ann", Gear(name="Pin", quantity=9999)), purse=Purse(coins=999_999_999))
    with pytest.raises(Refusal, match="9,999"):
        creation.receive(rich.sheet, Gear(name="Pin"))
    with pytest.raises(Refusal, match="purse"):
        creation.receive_kit(rich.sheet, Kit(name="Tip", coins=1), {})


def test_ragnors_power_level():
    blast = structs.replace(SPIKE, base_level=3)
    skills = {"swords": 5, "defense": 4, "magic_defense": 1, "psionic": 1, "psionic_defense": 5}
    ragnor = person("Ragnor", blast, physical=12, mental=15, **skills).sheet
    assert power_level(House(defences="separate"), ragnor) == (5, 1, 4, 4, 13)
    assert power_level(House(), ragnor) == (5, 0, 2, 3, 13)
    assert party_level(House(), [ragnor, person().sheet]) == (3, 0, 1, 2, 12)
    assert party_level(House(), []) is None


def test_a_creature_made_to_a_power_level_rolls_that_many_dice():
    sheet = creation.spawn(creation.creature_at("Brute", 4, 13), {})
    assert arms.strike(sheet, arms.declared(sheet, "")).dice == 4
    assert arms.guard(House(), sheet, "physical").dice == 4
    assert power_level(House(), sheet).attributes == 13


def edited(before, attribute, **changes):
    after = editing.settle(
        seeded(), before.sheet, before.sheet.with_attribute(attribute, **changes)
    )
    return structs.astuple(after.attributes[attribute])[:3]


def test_editing_keeps_wounds_as_deep_and_lets_xp_buy_levels():
    assert edited(person(physical=(7, 12)), "physical", full=14) == (9, 14, 0)
    assert edited(person(physical=(7, 12)), "physical", xp=1305) == (8, 13, 5)


@pytest.mark.parametrize(
    ("attribute", "changes", "kind", "reason"),
    [
        ("physical", {"full": 0}, Refusal, "at least 1"),
        ("physical", {"current": 11}, Refusal, "above its full level"),
        ("physical", {"cap": 9}, Objection, "cap of 9"),
        ("perception", {"full": 1}, Objection, "Only magic"),
    ],
)
def test_editing_stays_within_the_rules(attribute, changes, kind, reason):
    with pytest.raises(kind, match=reason):
        edited(person(perception=0), attribute, **changes)
