"""A new campaign's catalogue: our own invention, with nothing from the published setting."""

from rules import starters
from rules.talislanta import items

STARTER = starters.load(
    "rules.talislanta",
    skills=items.SkillKind,
    races=items.Race,
    paths=items.Path,
    weapons=items.Weapon,
    armour=items.Armour,
    gear=items.Gear,
    creatures=items.Creature,
    effects=items.TalislantaEffect,
    spells=items.Spell,
    archetypes=items.Archetype,
)
