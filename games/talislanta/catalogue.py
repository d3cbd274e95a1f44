"""The lists in Talislanta's catalogue, and the sections of its sheet."""

from campaigns.game import (
    CREATURE,
    GEAR_WORDS,
    CatalogueList,
    Section,
    homebrew_kinds,
    homebrew_sections,
)
from rules.belongings import Purse
from rules.talislanta import items
from rules.talislanta.sheet import Experience, Heritage, HitPoints, Skill

KINDS = [
    CatalogueList(
        "skill", "Skills", items.SkillKind, ("category", "attribute", "weeks", "trained_only"), True
    ),
    CatalogueList("race", "Races", items.Race, ()),
    CatalogueList("path", "Paths", items.Path, ("skills", "gear")),
    CatalogueList("weapon", "Weapons", items.Weapon, ("skill", "price"), True),
    CatalogueList("armour", "Armour", items.Armour, ("protection", "price"), True),
    CatalogueList("gear", "Gear", items.Gear, ("quantity", "price"), True),
    CatalogueList("spell", "Spells", items.Spell, ("skill", "difficulty"), True),
    CatalogueList("effect", "Effects", items.TalislantaEffect, ()),
    CatalogueList("archetype", "Archetypes", items.Archetype, ("race", "paths")),
    CatalogueList(CREATURE, "Creatures", items.Creature, ("hit_points", "attack", "defence")),
    *homebrew_kinds(items.Ability, items.Hazard),
]

SECTIONS = [
    Section("heritage", "Race", Heritage, named_after="race"),
    Section("paths", "Path", items.Path, "path"),
    Section("attributes", "Attributes", items.Attributes),
    Section("hit_points", "Hit points", HitPoints),
    Section("experience", "Experience", Experience),
    Section("skills", "Skill", Skill, "skill", one_each=True),
    Section("spells", "Spell", items.Spell, "spell"),
    Section("weapons", "Weapon", items.Weapon, "weapon"),
    Section("armour", "Armour", items.Armour, "armour"),
    Section("gear", "Gear", items.Gear, "gear", words=GEAR_WORDS),
    Section("purse", "Purse", Purse),
    *homebrew_sections(items.Ability),
]
