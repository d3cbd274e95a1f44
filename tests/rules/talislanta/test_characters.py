import tomllib
from importlib.resources import files

import pytest
from msgspec import structs

from campaigns.log.changes import as_json
from common.record_forms import RecordForm
from rules.belongings import Purse
from rules.creatures import Rank
from rules.fields import key_for
from rules.refusal import Refusal
from rules.talislanta import creation
from rules.talislanta.editing import settle
from rules.talislanta.house import House
from rules.talislanta.items import (
    CATEGORIES,
    Armour,
    Attributes,
    Creature,
    Gear,
    Path,
    Race,
    SkillKind,
    Talent,
    Weapon,
)
from rules.talislanta.sheet import Experience, Heritage, HitPoints, Sheet, Skill
from rules.things import Ref
from tests.characters.shelves import as_typed
from tests.rules.talislanta.cast import BOOK, SHELVES, SKILLS, STARTER, at, person, starting
from tests.rules.things import blow, refs

EQUIPMENT = {key_for(i.name): i for i in (*starting(Weapon), *starting(Armour), *starting(Gear))}


def create(race=None, paths=(), levels=None, hit_points=18):
    return creation.character(
        attributes=Attributes(DEX=3, STR=-1),
        hit_points=hit_points,
        race=race,
        paths=paths,
        levels=levels or {},
        skills=SKILLS,
        equipment=EQUIPMENT,
    )


def test_a_new_character_has_the_races_skills_and_the_paths_gear():
    sheet = create(
        BOOK["Cragwing"], [BOOK["Roof runner"]], {BOOK["Stealth"]: 4, BOOK["Gliding"]: 2}
    )
    assert [
        (category, skill.name, skill.level, sheet.rating(skill))
        for category, skills in sheet.skills_by_category().items()
        for skill in skills
    ] == [
        ("Common", "Climbing", 0, -1),
        ("Language", "Market speech", 0, 0),
        ("Thieving", "Stealth", 4, 7),
        ("Special Abilities", "Gliding", 2, 5),
    ]
    assert (list(sheet.weapons), sheet.protection) == (["knife"], 1)
    assert sheet.skills.get("locks") is None
    assert sheet.prefers("locks")
    assert sheet.hit_points == HitPoints(current=18, full=18)


def test_names_that_the_catalogue_lacks_do_not_stop_creation():
    sheet = create(
        Race(name="Mole", skills=(Talent(skill=Ref(name="Digging")),)),
        [Path(name="Cook", gear=refs("Pan", "pan"))],
    )
    assert (sheet.skills, sheet.gear) == ({}, {"pan": Gear(name="Pan", quantity=2)})
    assert sheet.prefers("digging")


def test_receiving_a_known_skill_keeps_its_level():
    sheet = person(locks=4).sheet
    assert creation.receive(sheet, BOOK["Locks"]) == sheet


def test_a_creature_becomes_a_sheet():
    sheet = creation.spawn(BOOK["Robber captain"], SHELVES)
    ratings = {skill.name: sheet.rating(skill) for skill in sheet.skills.values()}
    assert ratings == {"Attack": 7, "Defence": 6, "Riding": 3, "Haggling": 5}
    assert (sheet.hit_points.full, sheet.protection, sheet.abilities["sabre"].results) == (
        24,
        3,
        blow(8),
    )


def edited(was, current, full, **rest):
    before = Sheet(hit_points=HitPoints(current=was, full=20), **rest)
    after = structs.replace(before, hit_points=HitPoints(current=current, full=full))
    return settle(at(), before, after).hit_points.current


@pytest.mark.parametrize(
    ("was", "current", "full", "settled"),
    [(15, 15, 24, 19), (20, 20, 12, 12), (3, 3, 10, 1), (0, 0, 30, 0), (15, 7, 24, 7)],
)
def test_a_new_maximum_keeps_wounds_as_deep(was, current, full, settled):
    assert edited(was, current, full) == settled


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda: edited(15, 21, 20), "above the full 20"),
        (lambda: edited(0, 5, 20, dead=True), "revive"),
        (lambda: create(hit_points=0), "from 1 to"),
        (lambda: create(levels={BOOK["Locks"]: -1}), "Locks needs a level"),
        (
            lambda: creation.spawn(
                Creature(name="Imp", skills=(Rank(skill=Ref(name="Spite")),)), SHELVES
            ),
            "Imp has Spite",
        ),
    ],
)
def test_refusals(action, why):
    with pytest.raises(Refusal, match=why):
        action()


def test_the_starter_set_covers_every_category_and_bars_the_right_skills():
    assert {skill.category for skill in starting(SkillKind)} == set(CATEGORIES)
    for skill in starting(SkillKind):
        barred = skill.category in ("Magical", "Special Abilities") or skill.name == "Alchemy"
        assert skill.trained_only == barred


def test_the_starter_set_refers_only_to_itself_and_misspells_no_field():
    assert len({key_for(item.name) for item in STARTER}) == len(STARTER)
    assert {skill.key for path in starting(Path) for skill in path.skills} <= set(SKILLS)
    ranked = (*starting(Race), *starting(Creature))
    assert {rank.skill.key for each in ranked for rank in each.skills} <= set(SKILLS)
    assert {ref.key for path in starting(Path) for ref in path.gear} <= set(EQUIPMENT)
    for weapon in starting(Weapon):
        skill = SKILLS[weapon.skill.key]
        assert (weapon.attribute, weapon.trained_only) == (skill.attribute, skill.trained_only)
    for shelf in tomllib.loads(
        (files("rules.talislanta") / "starter.toml").read_text("utf-8")
    ).values():
        assert all(set(row) <= set(BOOK[row["name"]].__struct_fields__) for row in shelf)


def test_every_plain_record_survives_its_generated_form():
    parts = (House(), Attributes(CR=-2), HitPoints(), Experience(), Heritage(), Purse())
    for record in (*parts, Skill(name="Locks", level=3)):
        form = RecordForm(type(record), as_typed(as_json(record)))
        assert form.is_valid(), form.errors
        assert form.record == record
