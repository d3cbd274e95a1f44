"""The lists in Talishar's catalogue, and the sections of its sheet."""

from typing import Any

from campaigns.game import (
    CREATURE,
    GEAR_WORDS,
    CatalogueList,
    Section,
    Shelves,
    homebrew_kinds,
    homebrew_sections,
)
from rules.belongings import Purse
from rules.talishar import creation, items
from rules.talishar.sheet import Attribute, Lineage, Sheet, Skill


def receive(sheet: Sheet, record: Any, shelves: Shelves) -> Sheet:
    if isinstance(record, items.Kit):
        things = {**shelves["gear"], **shelves["power"], **shelves["armour"], **shelves["weapon"]}
        return creation.receive_kit(sheet, record, things)
    return creation.receive(sheet, record)


KINDS = [
    CatalogueList(
        "skill", "Skills", items.SkillKind, ("attribute", "role", "trained_only", "cap"), True
    ),
    CatalogueList("race", "Races", items.Race, ("physical", "mental", "perception")),
    CatalogueList(
        "weapon",
        "Weapons",
        items.Weapon,
        ("skill", "level", "price"),
        True,
    ),
    CatalogueList(
        "armour", "Armour", items.Armour, ("level", "protection", "against", "price"), True
    ),
    CatalogueList("gear", "Gear", items.Gear, ("quantity", "price"), True),
    CatalogueList("power", "Powers", items.Power, ("school", "base_level"), True),
    CatalogueList("effect", "Effects", items.TalisharEffect, ()),
    CatalogueList(CREATURE, "Creatures", items.Creature, ("physical", "melee", "defense")),
    CatalogueList("kit", "Kits", items.Kit, ("items", "coins"), True),
    *homebrew_kinds(items.Ability, items.Hazard),
]

# A skill for each role that the rules look for, and one to fight with.
ROLES = ("defense", "magic", "psionic", "magic defense", "psionic defense", "common (spoken)")
ESSENTIALS = [("skill", key) for key in (*ROLES, "brawling")]

SECTIONS = [
    Section("lineage", "Race", Lineage, named_after="race"),
    Section("attributes", "Attribute", Attribute),
    Section("skills", "Skill", Skill, "skill", one_each=True),
    Section("weapons", "Weapon", items.Weapon, "weapon"),
    Section("armour", "Armour", items.Armour, "armour"),
    Section("powers", "Power", items.Power, "power"),
    Section("gear", "Gear", items.Gear, "gear", words=GEAR_WORDS),
    Section("purse", "Purse", Purse),
    *homebrew_sections(items.Ability),
]
