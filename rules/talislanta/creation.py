"""New characters, whose numbers are typed in, and creatures made from the catalogue."""

from collections.abc import Iterable, Mapping

from msgspec import structs

from rules import belongings, creatures
from rules.counters import Counter
from rules.refusal import Refusal
from rules.talislanta import items
from rules.talislanta.items import (
    MAX_SCORE,
    Ability,
    Armour,
    Gear,
    Path,
    Race,
    SkillKind,
    Spell,
    Weapon,
)
from rules.talislanta.sheet import Heritage, HitPoints, Sheet

Equipment = Weapon | Armour | Gear
SHELVES = {
    Path: "paths",
    Ability: "abilities",
    Counter: "counters",
    Spell: "spells",
    Weapon: "weapons",
    Armour: "armour",
    Gear: "gear",
}

ATTACK = SkillKind(name="Attack", category="Combat", attribute="CR")
DEFENCE = SkillKind(name="Defence", category="Combat", attribute="CR", defends=True)


def character(
    *,
    attributes: items.Attributes,
    hit_points: int,
    race: Race | None,
    paths: Iterable[Path],
    levels: Mapping[SkillKind, int],
    skills: Mapping[str, SkillKind],
    equipment: Mapping[str, Equipment],
) -> Sheet:
    """`levels` are the skills taken. `skills` and `equipment` are the catalogue's, by key."""
    if not 1 <= hit_points <= items.MAX_POINTS:
        raise Refusal(f"A character has from 1 to {items.MAX_POINTS:,} hit points.")
    sheet = Sheet(attributes=attributes, hit_points=HitPoints(current=hit_points, full=hit_points))
    if race:
        sheet = receive(sheet, race)
        # A name that the catalogue lacks has no attribute to roll, but is still preferred.
        for talent in race.skills:
            if talent.skill.key in skills:
                sheet = sheet.knowing(skills[talent.skill.key], talent.level)
    for path in paths:
        sheet = receive(sheet, path)
        for ref in path.gear:
            sheet = receive(sheet, equipment.get(ref.key) or Gear(key=ref.key, name=ref.name))
    for kind, level in levels.items():
        if not 0 <= level <= items.MAX_LEVEL:
            raise Refusal(f"{kind.name} needs a level from 0 to {items.MAX_LEVEL}.")
        sheet = sheet.knowing(kind, level)
    return sheet


def with_gifts(sheet: Sheet, race: Race) -> Sheet:
    """A new character's sheet, with its race's attributes added, and no skill below its race's."""
    scores = {
        name: max(-MAX_SCORE, min(MAX_SCORE, sheet.attributes.of(name) + getattr(race, name)))
        for name in items.ATTRIBUTES
    }
    for talent in race.skills:
        if skill := sheet.skills.get(talent.skill.key):
            sheet = sheet.knowing(skill, max(skill.level, talent.level))
    return structs.replace(sheet, attributes=items.Attributes(**scores))


def receive(sheet: Sheet, record: SkillKind | Race | Path | Equipment | Spell | Counter) -> Sheet:
    """Add a catalogue record beside any that is there. Gear stacks; a skill starts at level 0."""
    match record:
        case SkillKind():
            return sheet if record.key in sheet.skills else sheet.knowing(record, 0)
        case Race():
            heritage = Heritage(race=record.name, skills=tuple(t.skill for t in record.skills))
            nature = structs.replace(sheet.nature, resistances=record.resistances)
            return structs.replace(sheet, heritage=heritage, nature=nature)
    return belongings.add(sheet, SHELVES[type(record)], record)


def spawn(creature: items.Creature, shelves: creatures.Shelves) -> Sheet:
    sheet = Sheet(
        attributes=items.Attributes(**{name: getattr(creature, name) for name in items.ATTRIBUTES}),
        hit_points=HitPoints(current=creature.hit_points, full=creature.hit_points),
    )
    for rank in creature.skills:
        sheet = sheet.knowing(creature.find(shelves, "skill", rank.skill), rank.level)
    sheet = sheet.knowing(ATTACK, creature.attack).knowing(DEFENCE, creature.defence)
    for ref in creature.spells:
        if ref.key in shelves["spell"]:
            sheet = receive(sheet, shelves["spell"][ref.key])
    if creature.protection:
        sheet = receive(sheet, Armour(name="Armour", protection=creature.protection))
    return creatures.endowed(sheet, creature, shelves)
