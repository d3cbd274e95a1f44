"""A new campaign's catalogue. The chapter that we have lists nothing, so we invented it all."""

from itertools import chain

from msgspec import structs

from rules import starters
from rules.fields import Record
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


class Shelves(Record, frozen=True, forbid_unknown_fields=True):
    skills: tuple[SkillKind, ...]
    weapon_skills: tuple[WeaponSkill, ...]
    weapons: tuple[Weapon, ...]
    armour: tuple[Armour, ...]
    gear: tuple[Gear, ...]
    spells: tuple[Spell, ...]
    creatures: tuple[Creature, ...]
    effects: tuple[TerrisiEffect, ...] = ()


SHELVES = starters.load("rules.terrisi", Shelves)
STARTER: tuple[Record, ...] = tuple(chain.from_iterable(structs.astuple(SHELVES)))
