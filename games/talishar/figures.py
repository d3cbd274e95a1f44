"""Talishar's numbers in a stat block."""

from typing import get_args

from campaigns.game import Figures, Power, Stat
from rules.talishar import arms, strain
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, AttackType, School
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL
from rules.things import by_name
from rules.words import count, minus, signed


def scores(sheet: Sheet) -> list[Stat]:
    def score(name: str, current: int, full: int) -> Stat:
        value = str(full) if current == full else f"{minus(current)} / {full}"
        return Stat(name.title(), value, ("track", name))

    return [score(n, sheet.attributes[n].current, sheet.attributes[n].full) for n in ATTRIBUTES]


def defences(house: House, sheet: Sheet) -> list[Stat]:
    found = []
    for against in get_args(AttackType):
        if guard := arms.guard(house, sheet, against):
            more = f", {signed(guard.modifier)}" if guard.modifier else ""
            said = f"{_dice(guard.dice)}, stopping {guard.protection} a success{more}"
            found.append(Stat(f"{against.title()} defense", said))
    for school in get_args(School):
        if level := sheet.level_in(school):
            left = max(0, strain.allowance_left(sheet, school))
            found.append(Stat(f"{school.title()} allowance", f"{left} of {level} left today"))
    return found


def skills(sheet: Sheet) -> list[Stat]:
    return [Stat(s.name, str(s.level), ("track", SKILL + key)) for key, s in by_name(sheet.skills)]


def roll(house: House, sheet: Sheet, action: str) -> str:
    blow = arms.strike(sheet, action)
    said = [f"level {blow.level}"] if blow.power else []
    if blow.ability.roll == "attack":
        said += [f"{blow.ability.attack_type} attack", _dice(blow.dice)]
        said += [f"{signed(blow.modifier)} to damage"] * bool(blow.modifier and blow.ability.damage)
    elif blow.ability.roll == "casting":
        said.append(_dice(blow.dice))
    return ", ".join(said).capitalize()


def spell(action: str, name: str) -> Power:
    return Power(action, name, "talishar-power", "action", action)


def _dice(number: int) -> str:
    return count(number, "die", "dice")


FIGURES = Figures(scores, defences, skills, roll, spell)
