"""A new campaign's catalogue. The chapter that we have lists nothing, so we invented it all."""

from rules import starters
from rules.terrisi import items

STARTER = starters.load(
    "rules.terrisi",
    skills=items.SkillKind,
    weapon_skills=items.WeaponSkill,
    weapons=items.Weapon,
    armour=items.Armour,
    gear=items.Gear,
    spells=items.Spell,
    creatures=items.Creature,
    effects=items.TerrisiEffect,
)
