"""Putting things from the catalogue on a sheet, and making a sheet for a creature."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from rules import belongings
from rules.fields import Record
from rules.refusal import Refusal
from rules.terrisi import items
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.items import Armour, Gear, SkillKind, Spell, Ware, Weapon, WeaponSkill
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
    """Add it beside any that is there. Gear stacks, and a skill that is known stays as it is."""
    if isinstance(thing, Spell) and thing.fate:
        raise Refusal(f"{thing.name} is evil. Learn it from the sheet, where it costs fate.")
    if isinstance(thing, Spell) and not sheet.caster:
        raise Refusal("The GM must first allow this character spells.")
    if type(thing) is SkillKind:
        thing = Skill(**structs.asdict(thing))
    shelf = SHELVES[type(thing)]
    if isinstance(thing, Ware | Spell):
        return belongings.add(sheet, shelf, thing)
    return structs.replace(sheet, **{shelf: {thing.key: thing} | getattr(sheet, shelf)})


def shelve(sheet: Sheet, thing: Thing) -> Sheet:
    shelf = SHELVES[type(thing)]
    return structs.replace(sheet, **{shelf: getattr(sheet, shelf) | {thing.key: thing}})


def spawn(creature: items.Creature, spells: Mapping[str, Spell]) -> Sheet:
    sheet = Sheet(
        attributes=Attributes(**{name: getattr(creature, name) for name in ATTRIBUTES}),
        consent=Consent(spells=bool(creature.spells)),
    )
    weapon = Weapon(
        name=creature.weapon or "Natural weapons",
        style=creature.style,
        damage=creature.damage,
        # A melee weapon may be teeth or claws, so it needs no hands.
        hands=0 if creature.style == "hand" else 1 if creature.style == "thrown" else 2,
        lays=creature.lays,
    )
    sheet = shelve(sheet, weapon)
    if creature.armour:
        everywhere: dict[str, Any] = dict.fromkeys(items.LOCATIONS, True)
        sheet = shelve(sheet, Armour(name="Armour", protection=creature.armour, **everywhere))
    for ref in creature.spells:
        if ref.key not in spells:
            raise Refusal(f"{creature.name} casts {ref}, which the catalogue's spells lack.")
        sheet = shelve(sheet, spells[ref.key])
    return sheet
