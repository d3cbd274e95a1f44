import pytest
from msgspec import structs

from rules.outcome import Actor
from rules.refusal import Objection, Refusal
from rules.terrisi import creation, magic
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.coins import Coins
from rules.terrisi.items import Spell, WeaponSkill
from rules.terrisi.peoples import CLASSES
from rules.terrisi.sheet import Skill
from tests.rules.terrisi.cast import (
    BOOK,
    KNIGHT,
    MAGE,
    after,
    at,
    percentile,
    person,
    read_by,
    rolling,
    starting,
)

NEW = Actor("ann", "Ann", creation.blank())
WARLORD = "dal-thri/warlord"


def rolled(creation_rule="in order", **scores):
    totals = [scores.get(name, 7) for name in ATTRIBUTES]
    faces = [face for total in totals for face in (total // 2, total - total // 2)]
    with rolling(*faces, creation=creation_rule) as context:
        return after(creation.roll_attributes(context, NEW)).sheet


def classed(key, **scores):
    sheet = creation.choose_race(rolled(**scores), CLASSES[key].race.key)
    return creation.choose_class(sheet, key, guild="Embers")


def skills(*percents):
    return [Skill(name=f"Skill {n}", percent=percent) for n, percent in enumerate(percents)]


def complete(key=KNIGHT, gold=(1, 2), occupation=""):
    """Every step done, with all that Wisdom gives chosen."""
    sheet = creation.choose_occupation(classed(key), occupation)
    scores = sheet.attributes
    sheet = creation.choose_skills(sheet, skills(*[50] * (scores.character_points // 5)))
    weapon_skills = starting(WeaponSkill)[: scores.starting_weapon_skills]
    sheet = creation.choose_weapon_skills(sheet, weapon_skills)
    if sheet.caster:
        sheet = creation.choose_spells(at(), sheet, starting(Spell)[: scores.starting_spells])
    with rolling(*gold) as context:
        return after(creation.roll_cash(context, NEW.having(sheet)))


def test_attributes_are_rolled_in_order_and_logged():
    with rolling(1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 2, 5, 4, 4, 6, 6) as context:
        outcome = creation.roll_attributes(context, NEW)
    assert structs.astuple(after(outcome).sheet.attributes) == (2, 3, 4, 5, 6, 7, 8, 12)
    log = [(roll.subject, roll.arithmetic) for roll in outcome.report().rolls]
    assert (len(log), log[0], log[5]) == (8, ("Strength", "1 + 1 = 2"), ("Will Power", "2 + 5 = 7"))


@pytest.mark.parametrize("roll", [creation.roll_attributes, creation.roll_cash])
def test_each_roll_is_made_once(roll):
    with pytest.raises(Objection, match="another go"):
        roll(at(), complete())


def test_an_elashini_at_both_ends_of_the_range():
    scores = classed(MAGE, strength=2, bow_skill=12, dexterity=12).attributes
    assert (scores.strength, scores.bow_skill, scores.dexterity) == (1, 13, 13)
    assert (scores.target_number, scores.bow_attacks) == (6, 3)
    assert (scores.crossbow_attacks, scores.damage_bonus) == (1, 0)


def test_a_dalthwins_modifiers_reach_the_tables():
    sheet = classed("dalthwin/warrior", toughness=7, strength=10)
    assert [sheet.wounds_left(each) for each in ("head", "left_leg", "chest")] == [6, 6, 8]
    assert (sheet.attributes.damage_bonus, sheet.attributes.crossbow_attacks) == (2, 2)


@pytest.mark.parametrize(("key", "spells"), [(MAGE, "You have 4 spells left."), (KNIGHT, None)])
def test_what_wisdom_8_gives(key, spells):
    lacking = creation.unfinished(classed(key, wisdom=8))
    assert lacking["skills"] == "You have 600 percentage points left."
    assert lacking["weapon skills"] == "You have 4 weapon skills left."
    assert lacking.get("spells") == spells


def test_a_change_of_race_leaves_nothing_of_the_last():
    sheet = creation.choose_race(classed("dal-thri/mage"), "skilliak")
    assert creation.choose_race(sheet, "dalthwin") == creation.choose_race(rolled(), "dalthwin")


def test_a_change_of_race_shows_what_it_has_overspent():
    sheet = creation.choose_race(complete("skilliak/soldier").sheet, "herrissani")
    assert creation.unfinished(sheet) == {
        "class": "Choose a class.",
        "skills": "That is 100 percentage points more than your Wisdom gives.",
        "weapon skills": "That is 1 weapon skill more than your Wisdom gives.",
    }


def test_arranging_uses_each_roll_once_and_typing_needs_no_roll():
    sheet, swapped = rolled("arranged", strength=12), Attributes(luck=12)
    assert "attributes" in creation.unfinished(sheet)
    assert creation.set_attributes(at(creation="arranged"), sheet, swapped).attributes == swapped
    assert creation.set_attributes(at(creation="typed"), NEW.sheet, swapped).attributes == swapped
    with pytest.raises(Objection, match="each of the eight rolls once"):
        creation.set_attributes(at(creation="arranged"), sheet, Attributes(luck=12, wisdom=12))
    with pytest.raises(Objection, match="in order"):
        creation.set_attributes(at(), sheet, swapped)


@pytest.mark.parametrize(
    ("key", "dice", "occupation", "gold"),
    [
        (KNIGHT, (1, 2), "", 0),
        (WARLORD, (1, 2), "", 48),
        (KNIGHT, (1, 2), "Farrier", 3),
        (KNIGHT, (10, 10), "  ", 15),
    ],
)
def test_starting_gold(key, dice, occupation, gold):
    ann = complete(key, dice, occupation)
    if key == WARLORD:
        ann = after(creation.rule_on_class(ann, allowed=True))
    assert after(creation.finish(at(), ann)).sheet.purse.coins == Coins(gold=gold)


@pytest.mark.parametrize("key", CLASSES)
def test_every_class_can_be_finished_and_only_the_starred_need_the_gm(key):
    context = at(overruling=True)
    sheet = after(creation.finish(context, complete(key))).sheet
    assert (sheet.draft, sheet.awaits_consent, sheet.fate.points) == (None, False, 50)
    assert len(context.overruled) == CLASSES[key].starred
    assert bool(sheet.spells) == CLASSES[key].caster


def test_a_starred_class_waits_and_consent_is_for_that_class_alone():
    ann = complete("skilliak/wise one")
    with pytest.raises(Objection, match="waits for the GM's consent"):
        creation.finish(at(), ann)
    assert after(creation.rule_on_class(ann, allowed=False)).sheet.character_class is None
    allowed = after(creation.rule_on_class(ann, allowed=True))
    assert creation.choose_class(allowed.sheet, "skilliak/pack master").awaits_consent
    assert read_by(creation.finish(at(), allowed), ann) == [
        "Ann starts with 48 gold: 3 rolled − 5 (no occupation) + 50 (starred class)."
    ]


def test_points_split_anyhow():
    sheet = creation.choose_skills(classed(KNIGHT), skills(100, 33, 1, 0))
    assert (len(sheet.skills), creation.percent_left(sheet)) == (3, 366)


def test_the_gm_may_allow_spells_to_any_class():
    sheet = after(magic.allow_spells(complete())).sheet
    assert creation.unfinished(sheet) == {"spells": "You have 3 spells left."}
    assert list(creation.choose_spells(at(), sheet, [BOOK["Kindle"]]).spells) == ["kindle"]


def test_a_guilds_spell_is_for_its_members():
    spell = Spell(name="Cinders", guild="embers")
    assert creation.choose_spells(at(), classed("dal-thri/mage"), [spell]).spells
    with pytest.raises(Objection, match="one guild"):
        creation.choose_spells(at(), classed(MAGE), [spell])


def test_each_evil_starting_spell_costs_fate_and_a_roll():
    ann = complete(MAGE)
    chosen = [BOOK[name] for name in ("Kindle", "Wither", "Wake the dead")]
    ann = ann.having(creation.choose_spells(at(), ann.sheet, chosen))
    with rolling(*percentile(98), *percentile(89)) as context:
        fate = after(creation.finish(context, ann)).sheet.fate
    assert (fate.points, fate.evil) == (44, True)


@pytest.mark.parametrize(
    ("step", "why"),
    [
        (lambda: creation.choose_race(rolled(), "elf"), "five races"),
        (lambda: creation.choose_class(rolled(), KNIGHT), "race first"),
        (lambda: creation.choose_class(classed(KNIGHT), MAGE), "Dal-Thri classes"),
        (lambda: creation.choose_class(classed(KNIGHT), "dal-thri/mage", " "), "name a guild"),
        (lambda: creation.choose_skills(rolled(), skills(10)), "race first"),
        (lambda: creation.choose_skills(classed(KNIGHT), skills(101)), "to 100%"),
        (lambda: creation.choose_skills(classed(KNIGHT), skills(*[100] * 5, 1)), "1 percentage"),
        (lambda: creation.choose_skills(classed(KNIGHT), skills(5) * 2), "twice"),
        (lambda: creation.choose_weapon_skills(classed(KNIGHT), starting(WeaponSkill)), "5 weapon"),
        (lambda: creation.choose_spells(at(), classed(KNIGHT), [BOOK["Kindle"]]), "no spells"),
        (lambda: creation.choose_spells(at(), classed(MAGE), starting(Spell)[:4]), "1 spell more"),
        (lambda: creation.rule_on_class(complete(), allowed=True), "no class that waits"),
        (lambda: creation.finish(at(overruling=True), NEW.having(classed(KNIGHT))), "cash"),
        (lambda: creation.choose_occupation(person().sheet, "Cook"), "is finished"),
    ],
)
def test_refusals(step, why):
    with pytest.raises(Refusal, match=why):
        step()
