"""Starting from a kit: the skills that it calls for, and whether a sheet can use what it has."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import cycle, islice

from rules.sheets import UNARMED
from rules.talishar import arms
from rules.talishar.house import House
from rules.talishar.items import Kit, Power, SkillKind, Weapon
from rules.talishar.sheet import Sheet
from rules.words import listed


def skills_for(
    kit: Kit, skills: Mapping[str, SkillKind], things: Mapping[str, Weapon | Power]
) -> list[SkillKind]:
    """The skills for the kit's powers, and then for its weapons. The first is its main skill."""
    held = [things[ref.key] for ref in kit.items if ref.key in things]
    schools = [thing.school for thing in held if isinstance(thing, Power)]
    keys = [key for school in schools for key, kind in skills.items() if kind.role == school]
    keys += [thing.skill.key for thing in held if isinstance(thing, Weapon) and thing.skill]
    return [skills[key] for key in dict.fromkeys(keys) if key in skills]


def spend(levels: int, main: SkillKind, defence: SkillKind) -> Counter[SkillKind]:
    """Two to the main skill for each one to defence."""
    return Counter(islice(cycle((main, main, defence)), levels))


def suits(sheet: Sheet, wanted: list[SkillKind]) -> list[int]:
    """A sort key, which is greater the better the sheet's skills match a kit's."""
    levels = [getattr(sheet.skills.get(kind.key), "level", 0) for kind in wanted]
    # Everyone has a melee skill, so a level in any other skill is a stronger sign of intent.
    chosen = bool(wanted and levels[0] and wanted[0].role != "melee")
    return [chosen, *levels]


def cautions(house: House, sheet: Sheet) -> Iterator[str]:
    for school in ("magic", "psionic"):
        powers = [power.name for power in sheet.powers.values() if power.school == school]
        if powers and not sheet.level_in(school):
            yield f"{listed(powers)} cannot be used without a level in {school.title()}."
        elif sheet.level_in(school) and not powers:
            yield f"{school.title()} has no powers to use: this kit brings none."
    attacks = [blow for blow in arms.attacks(sheet) if blow.action != UNARMED]
    armed = [blow for blow in attacks if not blow.power]
    if armed and not any(blow.skill_level for blow in attacks):
        yield f"{armed[0].name} rolls only one die without a level in {armed[0].skill}."
    if harmless := [blow.name for blow in attacks if blow.is_harmless(house)]:
        yield f"{listed(harmless)} will do no damage yet, however well you roll."
