"""The lists in Terrisi's catalogue, and the sections of its sheet."""

from campaigns.game import (
    CREATURE,
    GEAR_WORDS,
    CatalogueList,
    Section,
    homebrew_kinds,
    homebrew_sections,
)
from rules.terrisi import items
from rules.terrisi.attributes import Attributes
from rules.terrisi.sheet import Experience, Fate, Identity, Injuries, Purse, Skill

PRICE = ("price", "coin")

KINDS = [
    CatalogueList("skill", "Skills", items.SkillKind, (), True),
    CatalogueList("weapon-skill", "Weapon skills", items.WeaponSkill, (), True),
    CatalogueList("weapon", "Weapons", items.Weapon, ("skill", "style", "curse", *PRICE), True),
    CatalogueList("armour", "Armour", items.Armour, ("protection", *PRICE), True),
    CatalogueList("gear", "Gear", items.Gear, ("quantity", "curse", *PRICE), True),
    CatalogueList(
        "spell",
        "Spells",
        items.Spell,
        ("target", "fate", "guild"),
        True,
    ),
    CatalogueList("effect", "Effects", items.TerrisiEffect, ()),
    CatalogueList(CREATURE, "Creatures", items.Creature, ("weapon_skill", "toughness", "armour")),
    *homebrew_kinds(items.Ability, items.Hazard),
]

SECTIONS = [
    Section("identity", "Race and class", Identity, words=("occupation",)),
    Section("attributes", "Attributes", Attributes),
    Section("injuries", "Wounds", Injuries),
    Section("fate", "Fate", Fate),
    Section("experience", "Experience", Experience),
    Section("skills", "Skill", Skill, "skill", one_each=True),
    Section("weapon_skills", "Weapon skill", items.WeaponSkill, "weapon-skill", one_each=True),
    Section("spells", "Spell", items.Spell, "spell"),
    Section("weapons", "Weapon", items.Weapon, "weapon"),
    Section("armour", "Armour", items.Armour, "armour"),
    Section("gear", "Gear", items.Gear, "gear", words=GEAR_WORDS),
    Section("purse", "Purse", Purse),
    *homebrew_sections(items.Ability),
]
