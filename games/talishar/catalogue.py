"""The lists in Talishar's catalogue, and the sections of its sheet."""

from typing import Any

from campaigns.game import CREATURE, GEAR_WORDS, CatalogueList, Section, Shelves
from rules.belongings import Purse
from rules.talishar import creation
from rules.talishar.items import (
    Armour,
    Creature,
    Gear,
    Kit,
    Power,
    Race,
    SkillKind,
    TalisharEffect,
    Weapon,
)
from rules.talishar.sheet import Attribute, Lineage, Sheet, Skill


def receive(sheet: Sheet, record: Any, shelves: Shelves) -> Sheet:
    if isinstance(record, Kit):
        things = {**shelves["gear"], **shelves["power"], **shelves["armour"], **shelves["weapon"]}
        return creation.receive_kit(sheet, record, things)
    return creation.receive(sheet, record)


KINDS = [
    CatalogueList("skill", "Skills", SkillKind, ("attribute", "role", "trained_only", "cap"), True),
    CatalogueList("race", "Races", Race, ("physical", "mental", "perception")),
    CatalogueList(
        "weapon", "Weapons", Weapon, ("skill", "level", "damage", "attack_type", "price"), True
    ),
    CatalogueList("armour", "Armour", Armour, ("level", "protection", "against", "price"), True),
    CatalogueList("gear", "Gear", Gear, ("quantity", "price"), True),
    CatalogueList("power", "Powers", Power, ("school", "effect", "base_level", "growth"), True),
    CatalogueList(
        "effect", "Effects", TalisharEffect, ("lasts", "length", "checks", "attack", "damage")
    ),
    CatalogueList(
        CREATURE, "Creatures", Creature, ("physical", "melee", "defense", "damage", "powers")
    ),
    CatalogueList("kit", "Kits", Kit, ("items", "coins"), True),
]

SECTIONS = [
    Section("lineage", "Race", Lineage),
    Section("attributes", "Attribute", Attribute),
    Section("skills", "Skill", Skill, "skill", one_each=True),
    Section("weapons", "Weapon", Weapon, "weapon"),
    Section("armour", "Armour", Armour, "armour"),
    Section("powers", "Power", Power, "power"),
    Section("gear", "Gear", Gear, "gear", words=GEAR_WORDS),
    Section("purse", "Purse", Purse),
]
