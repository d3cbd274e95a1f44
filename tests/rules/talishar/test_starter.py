import tomllib
from importlib.resources import files
from typing import get_args

import msgspec
import pytest

from rules.abilities.results import Healing, Ward
from rules.fields import key_for
from rules.talishar import creation
from rules.talishar.items import Creature, Kit, Power, Role, Weapon
from rules.talishar.sheet import Sheet
from tests.rules.talishar.cast import CATALOGUE, SHELVES, SKILLS, STARTER


def every(kind):
    return [item for item in STARTER if isinstance(item, kind)]


def test_no_two_items_share_a_name():
    assert len(CATALOGUE) == len(STARTER)


def test_no_field_is_misspelt_and_so_ignored():
    shelves = tomllib.loads(files("rules.talishar").joinpath("starter.toml").read_text("utf-8"))
    for row in (row for shelf in shelves.values() for row in shelf):
        assert set(row) <= set(CATALOGUE[key_for(row["name"])].__struct_fields__)


def test_every_role_has_a_skill_and_every_weapon_names_one():
    assert {skill.role for skill in SKILLS.values()} == set(get_args(Role))
    assert {SKILLS[weapon.skill.key].role for weapon in every(Weapon)} == {"melee", "ranged"}


def test_kits_hold_only_catalogue_items_and_arm_every_melee_skill():
    items = [CATALOGUE[ref.key] for kit in every(Kit) for ref in kit.items]
    armed = {item.skill for item in items if isinstance(item, Weapon)}
    assert {skill.ref for skill in SKILLS.values() if skill.role == "melee"} <= armed


def test_both_schools_have_attacks_protection_and_healing():
    for school in ("magic", "psionic"):
        powers = [power for power in every(Power) if power.school == school]
        assert any(power.roll == "attack" for power in powers)
        assert any(power.does(Ward) for power in powers)
        assert any(power.does(Healing) for power in powers)
        assert any(not power.results for power in powers)


@pytest.mark.parametrize("creature", every(Creature), ids=lambda creature: creature.name)
def test_a_creature_makes_a_valid_sheet_and_can_use_its_powers(creature):
    sheet = creation.spawn(creature, SHELVES)
    assert msgspec.json.decode(msgspec.json.encode(sheet), type=Sheet) == sheet
    assert all(sheet.level_in(power.school) for power in sheet.powers.values())
