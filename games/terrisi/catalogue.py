"""The lists in Terrisi's catalogue, and the sections of its sheet."""

from campaigns.game import CREATURE, GEAR_WORDS, CatalogueList, Section
from rules.terrisi.attributes import Attributes
from rules.terrisi.items import (
    Armour,
    Creature,
    Gear,
    SkillKind,
    Spell,
    TerrisiEffect,
    Weapon,
    WeaponSkill,
)
from rules.terrisi.sheet import Experience, Fate, Identity, Injuries, Purse, Skill

PRICE = ("price", "coin")

KINDS = [
    CatalogueList("skill", "Skills", SkillKind, (), True),
    CatalogueList("weapon-skill", "Weapon skills", WeaponSkill, (), True),
    CatalogueList("weapon", "Weapons", Weapon, ("skill", "style", "damage", "curse", *PRICE), True),
    CatalogueList("armour", "Armour", Armour, ("protection", *PRICE), True),
    CatalogueList("gear", "Gear", Gear, ("quantity", "curse", *PRICE), True),
    CatalogueList(
        "spell", "Spells", Spell, ("target", "damage", "healing", "lays", "fate", "guild"), True
    ),
    CatalogueList(
        "effect", "Effects", TerrisiEffect, ("lasts", "length", "checks", "attack", "damage")
    ),
    CatalogueList(
        CREATURE, "Creatures", Creature, ("weapon_skill", "toughness", "damage", "armour")
    ),
]

SECTIONS = [
    Section("identity", "Race and class", Identity, words=("occupation",)),
    Section("attributes", "Attributes", Attributes),
    Section("injuries", "Wounds", Injuries),
    Section("fate", "Fate", Fate),
    Section("experience", "Experience", Experience),
    Section("skills", "Skill", Skill, "skill", one_each=True),
    Section("weapon_skills", "Weapon skill", WeaponSkill, "weapon-skill", one_each=True),
    Section("spells", "Spell", Spell, "spell"),
    Section("weapons", "Weapon", Weapon, "weapon"),
    Section("armour", "Armour", Armour, "armour"),
    Section("gear", "Gear", Gear, "gear", words=GEAR_WORDS),
    Section("purse", "Purse", Purse),
]
