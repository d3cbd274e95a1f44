"""Every row of every table, typed from the rulebook in its own layout."""

import pytest

from rules.terrisi.attributes import SHORT, Attributes
from rules.terrisi.coins import Coins
from rules.terrisi.items import LOCATIONS
from rules.terrisi.peoples import CLASSES, RACES
from tests.rules.terrisi.cast import person


def by_score(rows):
    values = {}
    for row in rows.split(", "):
        band, value = row.split()
        ends = [int(end) for end in band.split("-")]
        values |= dict.fromkeys(range(ends[0], ends[-1] + 1), int(value.strip("+")))
    assert list(values) == list(range(1, 14))
    return values


@pytest.mark.parametrize(
    ("attribute", "derived", "rows"),
    [
        ("dexterity", "target_number", "1-3 2+, 4-6 3+, 7-10 4+, 11-12 5+, 13 6+"),
        ("dexterity", "bow_attacks", "1-5 1, 6-9 2, 10-13 3"),
        ("strength", "crossbow_attacks", "1-7 1, 8-13 2"),
        ("strength", "damage_bonus", "1-5 +0, 6-10 +1, 11-13 +2"),
        ("wisdom", "starting_spells", "1-3 1, 4-5 2, 6-7 3, 8-9 4, 10-11 5, 12-13 6"),
        ("wisdom", "character_points", "1-3 40, 4-5 45, 6-7 50, 8-9 60, 10-11 65, 12-13 70"),
        ("wisdom", "starting_weapon_skills", "1-3 1, 4-5 2, 6-7 3, 8-9 4, 10-11 5, 12-13 6"),
    ],
)
def test_derived_numbers(attribute, derived, rows):
    ours = {n: getattr(Attributes(**{attribute: n}), derived) for n in range(1, 14)}
    assert ours == by_score(rows)


@pytest.mark.parametrize("location", LOCATIONS)
def test_wounds(location):
    rows = "1-3 3, 4-5 4, 6-7 5, 8-9 6, 10-11 7, 12-13 8"
    if location == "chest":
        rows = "1-3 5, 4-5 6, 6-7 7, 8-9 8, 10-11 9, 12-13 10"
    ours = {n: person(toughness=n).sheet.wounds_left(location) for n in range(1, 14)}
    assert ours == by_score(rows)


def test_coins():
    assert Coins(silver=30).worth == Coins(gold=1).worth == Coins(copper=300).worth
    assert Coins(copper=10).worth == Coins(silver=1).worth


def test_races():
    sevens = {race.name: race.applied_to(Attributes()) for race in RACES.values()}
    assert {
        race: {short: scores.of(name) - 7 for name, short in SHORT.items() if scores.of(name) != 7}
        for race, scores in sevens.items()
    } == {
        "Dal-Thri": {},
        "Skilliak": {"Dex": 1, "Wis": 1, "BS": -1},
        "Elashini": {"Dex": 1, "BS": 1, "Str": -1},
        "Herrissani": {"Dex": 1, "T": 1, "Wis": -1},
        "Dalthwin": {"T": 1, "Str": 1, "Dex": -1},
    }


def test_a_race_cannot_take_a_score_outside_1_to_13():
    scores = RACES["elashini"].applied_to(Attributes(strength=1, dexterity=13))
    assert (scores.strength, scores.dexterity) == (1, 13)


def test_classes_and_their_stars():
    assert {
        race.name: ", ".join("*" * each.starred + each.name for each in race.classes)
        for race in RACES.values()
    } == {
        "Dal-Thri": "*Warlord, Mage, Knight, Squire, Peasant",
        "Skilliak": "*Wise one, *Pack master, Spell crafter, Soldier, Laborer",
        "Elashini": "*Elashini Prince/Princess, Elashini Mage, Companion, Elashini Warrior, "
        "Elashini Citizen",
        "Herrissani": "*Chief, Mystic, Beastmaster mystic, Warrior, Commoner, Slave",
        "Dalthwin": "*Lord, Rune Crafter, Warrior, Dweller",
    }
    assert len(CLASSES) == 25


def test_four_classes_cast_and_one_has_guilds():
    casters = [each.name for each in CLASSES.values() if each.caster]
    assert casters == ["Mage", "Spell crafter", "Elashini Mage", "Mystic"]
    assert [each.title for each in CLASSES.values() if each.guilded] == ["Dal-Thri Mage"]
