"""Money, the catalogue, and sheets edited by hand."""

import tomllib
from importlib.resources import files

import pytest
from msgspec import structs

from campaigns.log.changes import as_json
from common.record_forms import RecordForm
from rules.refusal import Objection, Refusal
from rules.terrisi import arms, money, wounds
from rules.terrisi.attributes import Attributes
from rules.terrisi.belongings import receive, spawn
from rules.terrisi.checks import Ask
from rules.terrisi.coins import MAX_COPPER, Coins
from rules.terrisi.editing import settle
from rules.terrisi.house import PRESETS, House
from rules.terrisi.items import Armour, Weapon, WeaponSkill
from rules.terrisi.sheet import Experience, Fate, Identity, Injuries, Purse, Skill
from tests.characters.shelves import as_typed
from tests.rules.terrisi.cast import (
    BOOK,
    KNIGHT,
    MAGE,
    SHELVES,
    after,
    at,
    person,
    starting,
    wounded,
)
from tests.rules.things import shelved

ANN, BOB = person("Ann", "Dagger", copper=300), person("Bob")


def edited(actor, *, overruling=False, **changes):
    return settle(at(overruling=overruling), actor.sheet, structs.replace(actor.sheet, **changes))


def test_a_gold_crown_pays_7_copper_and_gets_change():
    ann = after(money.buy(ANN, BOOK["Rations"]))
    assert str(ann.sheet.purse.coins) == "29 silver and 3 copper"
    assert ann.sheet.gear["rations"].quantity == 1


def test_paying_moves_the_sum_between_purses():
    outcome = money.pay(ANN, BOB, Coins(silver=2, copper=15), "Ale")
    assert outcome.title == "Ann pays Bob 2 silver and 15 copper: Ale"
    assert [outcome.latest(each).sheet.purse.copper for each in (ANN, BOB)] == [265, 35]
    assert after(money.reward([after(money.spend(ANN, Coins(gold=1)))], Coins(silver=30))) == ANN


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda: money.buy(ANN, BOOK["Spear"]), "Ann is 1 gold short"),
        (lambda: money.pay(BOB, ANN, Coins(copper=1)), "Bob is 1 copper short"),
        (lambda: money.pay(ANN, ANN, Coins(copper=1)), "someone else"),
        (lambda: money.spend(ANN, Coins()), "at least 1 copper"),
        (lambda: money.reward([person(copper=MAX_COPPER)], Coins(copper=1)), "at most"),
        (lambda: receive(ANN.sheet, BOOK["Kindle"]), "must first allow"),
        (lambda: receive(person(calling=MAGE).sheet, BOOK["Wither"]), "costs fate"),
        (lambda: spawn(BOOK["Plague caller"], shelved([])), "Marsh fever"),
        (lambda: edited(ANN, injuries=Injuries(head=6)), "only 5 wounds"),
        (lambda: edited(ANN, identity=Identity(character_class="dal-thri/mage")), "guild"),
    ],
)
def test_refusals(action, why):
    with pytest.raises(Refusal, match=why):
        action()


def test_armour_must_cover_something():
    with pytest.raises(ValueError, match="at least one location"):
        Armour(name="Cloak")


def test_a_creature_becomes_a_sheet():
    sheet = spawn(BOOK["Warlord's crossbowman"], SHELVES)
    strike = arms.strikes(House(), sheet)[0]
    assert (strike.terms, strike.weapon.terms) == ("2 shots of 5 dice, +1 to damage", "3 damage")
    assert [part.protection for part in wounds.body(sheet)] == [1] * 6


def test_a_new_toughness_keeps_wounds_as_deep_as_fit():
    sheet = edited(wounded(ANN, left_leg=1, chest=5), attributes=Attributes(toughness=1))
    assert sheet.injuries == Injuries(left_leg=3, chest=2)


@pytest.mark.parametrize(
    ("actor", "changes", "why"),
    [
        (ANN, {"identity": Identity(character_class="dalthwin/lord")}, "consent"),
        (ANN, {"fate": Fate(points=20)}, "only by deeds"),
        (ANN, {"spells": {"kindle": BOOK["Kindle"]}}, "no spells"),
        (person(calling=MAGE), {"spells": {"wither": BOOK["Wither"]}}, "cost in fate"),
        (person(evil=True), {"experience": Experience(xp=5)}, "earn no XP"),
    ],
)
def test_edits_that_only_the_gm_can_make(actor, changes, why):
    with pytest.raises(Objection, match=why):
        edited(actor, **changes)
    sheet = edited(actor, overruling=True, **changes)
    assert {name: getattr(sheet, name) for name in changes} == changes
    assert not sheet.awaits_consent


def test_the_starter_set_refers_only_to_itself_and_misspells_no_field():
    skills = {skill.ref for skill in starting(WeaponSkill)}
    assert {weapon.skill for weapon in starting(Weapon)} == skills | {None}
    for rows in tomllib.loads(
        (files("rules.terrisi") / "starter.toml").read_text("utf-8")
    ).values():
        assert all(set(row) <= set(BOOK[row["name"]].__struct_fields__) for row in rows)


def test_every_plain_record_survives_its_generated_form():
    parts = (Attributes(), Identity(character_class=KNIGHT), Injuries(), Purse(), Fate())
    others = (Experience(), Skill(name="Riding"), Coins(silver=3), Ask(), Ask(kind="fate"))
    for record in (*PRESETS.values(), House(missile_bonus=False), *parts, *others):
        form = RecordForm(type(record), as_typed(as_json(record)))
        assert form.is_valid(), (record, form.errors)
        assert form.record == record
