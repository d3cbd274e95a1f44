"""Talislanta's numbers in a stat block."""

from campaigns.game import Figures, Power, Stat
from rules.talislanta import combat, creation, rolls
from rules.talislanta.house import House
from rules.talislanta.items import ATTRIBUTES
from rules.talislanta.sheet import ATTACK, Sheet
from rules.things import by_name
from rules.words import minus, signed


def scores(sheet: Sheet) -> list[Stat]:
    return [Stat(name, signed(sheet.attributes.of(name)), ("ability", name)) for name in ATTRIBUTES]


def defences(house: House, sheet: Sheet) -> list[Stat]:
    current, full = sheet.hit_points.current, sheet.hit_points.full
    return [
        Stat("Hit points", str(full) if current == full else f"{current} of {full}"),
        Stat("Defence", signed(defence(sheet).value)),
        *([Stat("Armour", f"stops {sheet.protection}")] if sheet.protection else []),
    ]


def defence(sheet: Sheet) -> rolls.Rating:
    best = combat.best_defence(sheet)
    if isinstance(best, str):
        return rolls.rating(sheet, None, best)
    return rolls.rating(sheet, best.ref, best.attribute)


def skills(sheet: Sheet) -> list[Stat]:
    """A creature's attack and defence are given where they are used."""
    return [
        Stat(skill.name, signed(sheet.rating(skill)), ("ability", f"skill:{key}"))
        for key, skill in by_name(sheet.skills)
        if key not in (ATTACK.key, creation.DEFENCE.key)
    ]


def roll(house: House, sheet: Sheet, action: str) -> str:
    ability = sheet.ability(action)
    if ability.roll not in ("attack", "casting"):
        return ""
    skill = sheet.skill_for(ability)
    rating = rolls.rating(sheet, skill, ability.attribute)
    if ability.roll == "casting":
        return f"{rating} at difficulty {minus(ability.difficulty)}"
    return str(rating) if skill.key == ATTACK.key else f"Attack with {rating}"


def spell(action: str, name: str) -> Power:
    return Power(action, name, "talislanta-cast", "spell", action.partition(":")[2])


FIGURES = Figures(scores, defences, skills, roll, spell)
