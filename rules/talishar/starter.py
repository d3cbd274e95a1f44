"""A new campaign's catalogue. The rulebook lists nothing, so all of it is our own invention."""

from msgspec import structs

from rules import starters
from rules.fields import Record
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


class StarterSet(Record, frozen=True, forbid_unknown_fields=True):
    skills: tuple[SkillKind, ...]
    races: tuple[Race, ...]
    weapons: tuple[Weapon, ...]
    armour: tuple[Armour, ...]
    gear: tuple[Gear, ...]
    powers: tuple[Power, ...]
    creatures: tuple[Creature, ...]
    kits: tuple[Kit, ...]
    effects: tuple[TalisharEffect, ...] = ()


_SET = starters.load("rules.talishar", StarterSet)

STARTER: tuple[Record, ...] = tuple(item for shelf in structs.astuple(_SET) for item in shelf)
