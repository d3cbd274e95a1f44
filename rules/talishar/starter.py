"""A new campaign's catalogue. The rulebook lists nothing, so all of it is our own invention."""

from rules import starters
from rules.talishar import items

STARTER = starters.load(
    "rules.talishar",
    skills=items.SkillKind,
    races=items.Race,
    weapons=items.Weapon,
    armour=items.Armour,
    gear=items.Gear,
    powers=items.Power,
    creatures=items.Creature,
    kits=items.Kit,
    effects=items.TalisharEffect,
)
