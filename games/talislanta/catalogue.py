"""The lists in Talislanta's catalogue, and the sections of its sheet."""

from campaigns.game import CREATURE, GEAR_WORDS, CatalogueList, Section
from rules.belongings import Purse
from rules.talislanta.items import (
    Archetype,
    Armour,
    Attributes,
    Creature,
    Gear,
    Path,
    Race,
    SkillKind,
    Spell,
    TalislantaEffect,
    Weapon,
)
from rules.talislanta.sheet import Experience, Heritage, HitPoints, Skill

KINDS = [
    CatalogueList(
        "skill", "Skills", SkillKind, ("category", "attribute", "weeks", "trained_only"), True
    ),
    CatalogueList("race", "Races", Race, ("skills",)),
    CatalogueList("path", "Paths", Path, ("skills", "gear")),
    CatalogueList("weapon", "Weapons", Weapon, ("skill", "damage", "price"), True),
    CatalogueList("armour", "Armour", Armour, ("protection", "price"), True),
    CatalogueList("gear", "Gear", Gear, ("quantity", "price"), True),
    CatalogueList(
        "spell", "Spells", Spell, ("skill", "difficulty", "damage", "healing", "lays"), True
    ),
    CatalogueList(
        "effect", "Effects", TalislantaEffect, ("lasts", "length", "checks", "attack", "damage")
    ),
    CatalogueList("archetype", "Archetypes", Archetype, ("race", "paths")),
    CatalogueList(CREATURE, "Creatures", Creature, ("hit_points", "attack", "defence", "damage")),
]

SECTIONS = [
    Section("heritage", "Race", Heritage),
    Section("paths", "Path", Path, "path"),
    Section("attributes", "Attributes", Attributes),
    Section("hit_points", "Hit points", HitPoints),
    Section("experience", "Experience", Experience),
    Section("skills", "Skill", Skill, "skill", one_each=True),
    Section("spells", "Spell", Spell, "spell"),
    Section("weapons", "Weapon", Weapon, "weapon"),
    Section("armour", "Armour", Armour, "armour"),
    Section("gear", "Gear", Gear, "gear", words=GEAR_WORDS),
    Section("purse", "Purse", Purse),
]
