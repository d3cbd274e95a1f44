"""New characters, whose numbers are typed in, and creatures made from the catalogue."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from rules.fields import key_for
from rules.refusal import Refusal
from rules.talislanta.items import (
    ATTRIBUTES,
    MAX_LEVEL,
    MAX_POINTS,
    MAX_QUANTITY,
    Armour,
    Attributes,
    Creature,
    Gear,
    Path,
    Race,
    SkillKind,
    Weapon,
)
from rules.talislanta.sheet import Heritage, HitPoints, Sheet

Equipment = Weapon | Armour | Gear

ATTACK = SkillKind(name="Attack", category="Combat", attribute="CR")
DEFENCE = SkillKind(name="Defence", category="Combat", attribute="CR", defends=True)


def character(
    *,
    attributes: Attributes,
    hit_points: int,
    race: Race | None,
    paths: Iterable[Path],
    levels: Mapping[SkillKind, int],
    skills: Mapping[str, SkillKind],
    equipment: Mapping[str, Equipment],
) -> Sheet:
    """`levels` are the skills taken. `skills` and `equipment` are the catalogue's, by key."""
    if not 1 <= hit_points <= MAX_POINTS:
        raise Refusal(f"A character has from 1 to {MAX_POINTS:,} hit points.")
    sheet = Sheet(attributes=attributes, hit_points=HitPoints(current=hit_points, full=hit_points))
    if race:
        sheet = receive(sheet, race)
        # A name that the catalogue lacks has no attribute to roll, but is still preferred.
        for key in filter(skills.__contains__, map(key_for, race.skills)):
            sheet = receive(sheet, skills[key])
    for path in paths:
        sheet = receive(sheet, path)
        for name in path.gear:
            sheet = receive(sheet, equipment.get(key_for(name)) or Gear(name=name))
    for kind, level in levels.items():
        if not 0 <= level <= MAX_LEVEL:
            raise Refusal(f"{kind.name} needs a level from 0 to {MAX_LEVEL}.")
        sheet = sheet.knowing(kind, level)
    return sheet


def receive(sheet: Sheet, record: SkillKind | Race | Path | Equipment) -> Sheet:
    """Add a catalogue record. A skill starts at level 0, and gear that is already there stacks."""
    key = key_for(record.name)
    match record:
        case SkillKind():
            return sheet if key in sheet.skills else sheet.knowing(record, 0)
        case Race():
            return structs.replace(sheet, heritage=Heritage(race=record.name, skills=record.skills))
        case Path():
            return structs.replace(sheet, paths=sheet.paths | {key: record})
        case Weapon():
            return structs.replace(sheet, weapons=sheet.weapons | {key: record})
        case Armour():
            return structs.replace(sheet, armour=sheet.armour | {key: record})
        case Gear():
            quantity = record.quantity + (sheet.gear[key].quantity if key in sheet.gear else 0)
            if quantity > MAX_QUANTITY:
                raise Refusal(f"A sheet holds {MAX_QUANTITY:,} of one thing at most.")
            stack = structs.replace(sheet.gear.get(key, record), quantity=quantity)
            return structs.replace(sheet, gear=sheet.gear | {key: stack})


def spawn(creature: Creature, skills: Mapping[str, SkillKind]) -> Sheet:
    sheet = Sheet(
        attributes=Attributes(**{name: getattr(creature, name) for name in ATTRIBUTES}),
        hit_points=HitPoints(current=creature.hit_points, full=creature.hit_points),
    )
    for name in creature.skills:
        if key_for(name) not in skills:
            raise Refusal(f"{creature.name} has {name}, which is not among the catalogue's skills.")
        sheet = sheet.knowing(skills[key_for(name)], creature.skill_level)
    sheet = sheet.knowing(ATTACK, creature.attack).knowing(DEFENCE, creature.defence)
    weapon = creature.weapon or "Natural weapons"
    sheet = receive(sheet, Weapon(name=weapon, skill=ATTACK.name, damage=creature.damage))
    if creature.protection:
        sheet = receive(sheet, Armour(name="Armour", protection=creature.protection))
    return sheet
