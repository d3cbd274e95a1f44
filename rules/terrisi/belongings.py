"""Putting things from the catalogue on a sheet, and making a sheet for a creature."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from rules.fields import Record, key_for
from rules.refusal import Refusal
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.items import (
    LOCATIONS,
    MAX_QUANTITY,
    Armour,
    Creature,
    Gear,
    SkillKind,
    Spell,
    Ware,
    Weapon,
    WeaponSkill,
)
from rules.terrisi.sheet import Consent, Sheet, Skill

SHELVES: dict[type[Record], str] = {
    Skill: "skills",
    WeaponSkill: "weapon_skills",
    Spell: "spells",
    Weapon: "weapons",
    Armour: "armour",
    Gear: "gear",
}

Thing = SkillKind | WeaponSkill | Spell | Ware


def receive(sheet: Sheet, thing: Thing) -> Sheet:
    """Gear stacks, and anything else that is already there stays as it is."""
    key = key_for(thing.name)
    if isinstance(thing, Spell) and thing.fate:
        raise Refusal(f"{thing.name} is evil. Learn it from the sheet, where it costs fate.")
    if isinstance(thing, Spell) and not sheet.caster:
        raise Refusal("The GM must first allow this character spells.")
    if type(thing) is SkillKind:
        thing = Skill(name=thing.name, description=thing.description)
    if isinstance(thing, Gear):
        held = sheet.gear.get(key, structs.replace(thing, quantity=0))
        if held.quantity + thing.quantity > MAX_QUANTITY:
            raise Refusal(f"A sheet holds {MAX_QUANTITY:,} of one thing at most.")
        return shelve(sheet, structs.replace(held, quantity=held.quantity + thing.quantity))
    return sheet if key in getattr(sheet, SHELVES[type(thing)]) else shelve(sheet, thing)


def shelve(sheet: Sheet, thing: Thing) -> Sheet:
    shelf = SHELVES[type(thing)]
    return structs.replace(sheet, **{shelf: getattr(sheet, shelf) | {key_for(thing.name): thing}})


def spawn(creature: Creature, spells: Mapping[str, Spell]) -> Sheet:
    sheet = Sheet(
        attributes=Attributes(**{name: getattr(creature, name) for name in ATTRIBUTES}),
        consent=Consent(spells=bool(creature.spells)),
    )
    weapon = Weapon(
        name=creature.weapon or "Natural weapons",
        style=creature.style,
        damage=creature.damage,
        # What it fights with hand to hand may as well be teeth.
        hands=0 if creature.style == "hand" else 1 if creature.style == "thrown" else 2,
    )
    sheet = shelve(sheet, weapon)
    if creature.armour:
        everywhere: dict[str, Any] = dict.fromkeys(LOCATIONS, True)
        sheet = shelve(sheet, Armour(name="Armour", protection=creature.armour, **everywhere))
    for name in creature.spells:
        if key_for(name) not in spells:
            raise Refusal(f"{creature.name} casts {name}, which the catalogue's spells lack.")
        sheet = shelve(sheet, spells[key_for(name)])
    return sheet
