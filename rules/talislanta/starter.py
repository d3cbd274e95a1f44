"""A new campaign's catalogue: our own invention, with nothing from the published setting."""

from itertools import chain

from msgspec import structs

from rules import starters
from rules.fields import Record
from rules.talislanta.items import (
    Archetype,
    Armour,
    Creature,
    Gear,
    Path,
    Race,
    SkillKind,
    Spell,
    TalislantaEffect,
    Weapon,
)


class Shelves(Record, frozen=True, forbid_unknown_fields=True):
    skills: tuple[SkillKind, ...]
    races: tuple[Race, ...]
    paths: tuple[Path, ...]
    weapons: tuple[Weapon, ...]
    armour: tuple[Armour, ...]
    gear: tuple[Gear, ...]
    creatures: tuple[Creature, ...]
    effects: tuple[TalislantaEffect, ...] = ()
    spells: tuple[Spell, ...] = ()
    archetypes: tuple[Archetype, ...] = ()


SHELVES = starters.load("rules.talislanta", Shelves)
STARTER: tuple[Record, ...] = tuple(chain.from_iterable(structs.astuple(SHELVES)))
