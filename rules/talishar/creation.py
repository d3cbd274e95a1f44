"""New characters, and creatures made from the catalogue."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import structs

from rules import belongings, creatures
from rules.abilities.results import Damage
from rules.belongings import Stash, Trade
from rules.counters import Counter
from rules.fields import Record, key_for
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Die, Roll
from rules.sheets import Nature
from rules.talishar.house import House
from rules.talishar.items import (
    ATTRIBUTES,
    MAX_LEVEL,
    Ability,
    Armour,
    AttributeName,
    Creature,
    Gear,
    Kit,
    Power,
    Race,
    Role,
    SkillKind,
    Weapon,
)
from rules.talishar.sheet import Attribute, Lineage, Sheet, Skill, learned
from rules.words import count

DEFENSE = SkillKind(name="Defense", role="defence")
TRADE = Trade(stash=Stash[Weapon, Armour, Gear], gear=Gear)
SHELVES: dict[type[Record], str] = {
    Weapon: "weapons",
    Armour: "armour",
    Power: "powers",
    Ability: "abilities",
    Counter: "counters",
    Gear: "gear",
}


def blank() -> Sheet:
    return Sheet(attributes=dict.fromkeys(ATTRIBUTES, Attribute()))


def roll_up(context: RuleContext[House], actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Roll the attributes, unless they are to be typed in, and then the free levels."""
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} is rolled up")
    dice, sheet = context.own_dice, blank()

    def rolled(subject: str, sides: int) -> int:
        face = dice.roll(sides)
        outcome.show(actor, Roll(actor.name, subject, (Die(sides, (face,)),), typed=dice.typed))
        return face

    if context.house.creation != "typed":
        for name in ATTRIBUTES:
            subject = name.title() if context.house.creation == "in order" else "Attribute"
            level = rolled(subject, 20)
            sheet = sheet.with_attribute(name, full=level, current=level)
    outcome.update(actor, structs.replace(sheet, free_levels=rolled("Free levels", 6)))
    return outcome


def starting_attributes(
    house: House, rolled: Sheet, chosen: Mapping[AttributeName, int], race: Race | None
) -> dict[AttributeName, Attribute]:
    levels = {name: rolled.attributes[name].full for name in ATTRIBUTES}
    if house.creation == "arranged" and sorted(chosen.values()) != sorted(levels.values()):
        raise Refusal("Use each of the three rolls once.")
    if house.creation != "in order":
        levels = dict(chosen)
    attributes = {}
    for name in ATTRIBUTES:
        cap = getattr(race, f"{name}_cap", None)
        least = 0 if name == "perception" else 1
        level = min(cap or MAX_LEVEL, max(least, levels[name] + getattr(race, name, 0)))
        attributes[name] = Attribute(current=level, full=level, cap=cap)
    return attributes


def starting_skills(given: Iterable[SkillKind], spent: Mapping[SkillKind, int]) -> dict[str, Skill]:
    """A level in each of the `given` skills, and then the free levels."""
    skills = {kind.key: learned(kind, 1) for kind in given}
    for kind, levels in spent.items():
        level = levels + (skills[kind.key].level if kind.key in skills else 0)
        if level > (kind.cap or MAX_LEVEL):
            raise Refusal(f"{kind.name} has a cap of {kind.cap}.")
        if level:
            skills[kind.key] = learned(kind, level)
    return skills


def insist_all_spent(rolled: Sheet, spent: Mapping[SkillKind, int]) -> None:
    left = rolled.free_levels - sum(spent.values())
    if left > 0:
        raise Refusal(f"You still have {count(left, 'free level')} to spend.")
    if left < 0:
        raise Refusal(f"That is {count(-left, 'level')} more than the {rolled.free_levels} rolled.")


def character(
    attributes: dict[AttributeName, Attribute], skills: dict[str, Skill], race: Race | None
) -> Sheet:
    return Sheet(
        lineage=Lineage(race=race.name if race else ""),
        nature=Nature(resistances=race.resistances) if race else Nature(),
        attributes=attributes,
        skills=skills,
    )


def receive(sheet: Sheet, item: Any) -> Sheet:
    """Add a catalogue item beside any that is there. Gear stacks; a skill starts at level 1."""
    if isinstance(item, SkillKind):
        return structs.replace(sheet, skills={item.key: learned(item, 1)} | sheet.skills)
    return belongings.add(sheet, SHELVES[type(item)], item)


def receive_kit(sheet: Sheet, kit: Kit, catalogue: Mapping[str, Record]) -> Sheet:
    """What the catalogue does not define is plain gear."""
    for ref in kit.items:
        item = catalogue.get(ref.key)
        sheet = receive(sheet, item if type(item) in SHELVES else Gear(key=ref.key, name=ref.name))
    richer: Sheet = TRADE.paid(sheet, kit.coins, "")
    return richer


def spawn(creature: Creature, shelves: creatures.Shelves) -> Sheet:
    """A creature's armour gets its skill's level, so that it never limits its dice."""
    levels: dict[tuple[str, Role], int] = {
        ("Melee", "melee"): creature.melee,
        ("Defense", "defence"): creature.defense,
        ("Magic", "magic"): creature.magic,
        ("Psionic", "psionic"): creature.psionic,
        ("Magic Defense", "magic defence"): creature.magic,
        ("Psionic Defense", "psionic defence"): creature.psionic,
    }
    sheet = Sheet(
        attributes={
            name: Attribute(current=getattr(creature, name), full=getattr(creature, name))
            for name in ATTRIBUTES
        },
        skills={
            key_for(name): Skill(
                name=name,
                role=role,
                level=level,
                attribute="physical" if role in ("melee", "defence") else "mental",
            )
            for (name, role), level in levels.items()
            if level
        },
    )
    for rank in creature.skills:
        skill = learned(creature.find(shelves, "skill", rank.skill), rank.level)
        sheet = structs.replace(sheet, skills=sheet.skills | {skill.key: skill})
    if creature.protection:
        hide = Armour(name="Armour", level=max(1, creature.defense), protection=creature.protection)
        sheet = receive(sheet, hide)
    for ref in creature.powers:
        sheet = receive(sheet, creature.find(shelves, "power", ref))
    return creatures.endowed(sheet, creature, shelves)


def creature_at(name: str, power: int, attributes: int) -> Creature:
    """As the rulebook advises: skills at the power level, and attributes like the party's."""
    return Creature(
        name=name,
        physical=attributes,
        mental=attributes,
        perception=attributes,
        melee=power,
        defense=power,
        magic=power,
        psionic=power,
        abilities=(Ability(name=creatures.NATURAL, results=(Damage(amount=2 + power // 3),)),),
        protection=1 + power // 5,
    )
