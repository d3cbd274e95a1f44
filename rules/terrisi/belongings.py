"""Putting things from the catalogue on a sheet, and making a sheet for a creature."""

from typing import Any

from msgspec import structs

from rules import belongings, creatures
from rules.counters import Counter
from rules.fields import Record
from rules.refusal import Refusal
from rules.terrisi import items
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.items import Ability, Armour, Gear, SkillKind, Spell, Ware, Weapon, WeaponSkill
from rules.terrisi.sheet import Consent, Sheet, Skill

SHELVES: dict[type[Record], str] = {
    Skill: "skills",
    WeaponSkill: "weapon_skills",
    Spell: "spells",
    Ability: "abilities",
    Counter: "counters",
    Weapon: "weapons",
    Armour: "armour",
    Gear: "gear",
}

Thing = SkillKind | WeaponSkill | Spell | Ability | Counter | Ware


def receive(sheet: Sheet, thing: Thing) -> Sheet:
    """Add it beside any that is there. Gear stacks, and a skill that is known stays as it is."""
    if isinstance(thing, Spell) and thing.fate:
        raise Refusal(f"{thing.name} is evil. Learn it from the sheet, where it costs fate.")
    if isinstance(thing, Spell) and not sheet.caster:
        raise Refusal("The GM must first allow this character spells.")
    if type(thing) is SkillKind:
        thing = Skill(**structs.asdict(thing))
    shelf = SHELVES[type(thing)]
    if isinstance(thing, Ware | Spell | Ability):
        return belongings.add(sheet, shelf, thing)
    return structs.replace(sheet, **{shelf: {thing.key: thing} | getattr(sheet, shelf)})


def shelve(sheet: Sheet, thing: Thing) -> Sheet:
    shelf = SHELVES[type(thing)]
    return structs.replace(sheet, **{shelf: getattr(sheet, shelf) | {thing.key: thing}})


def spawn(creature: items.Creature, shelves: creatures.Shelves) -> Sheet:
    sheet = Sheet(
        attributes=Attributes(**{name: getattr(creature, name) for name in ATTRIBUTES}),
        consent=Consent(spells=bool(creature.spells)),
    )
    for rank in creature.skills:
        kind, percent = (
            creature.find(shelves, "skill", rank.skill),
            min(rank.level, items.MAX_SKILL),
        )
        sheet = shelve(sheet, Skill(**structs.asdict(kind), percent=percent))
    if creature.armour:
        everywhere: dict[str, Any] = dict.fromkeys(items.LOCATIONS, True)
        sheet = shelve(sheet, Armour(name="Armour", protection=creature.armour, **everywhere))
    for ref in creature.spells:
        sheet = shelve(sheet, creature.find(shelves, "spell", ref))
    return creatures.endowed(sheet, creature, shelves)
