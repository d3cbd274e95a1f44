from typing import Any, NamedTuple

from msgspec import structs

from campaigns.rows import Row
from characters.panels import Holder, SheetPanel
from rules.talishar import arms, powers, strain, training
from rules.talishar.arms import Guard, Strike
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, Armour, School
from rules.talishar.power_level import PowerLevel, power_level
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL, trait
from rules.things import by_name

SCHOOLS: tuple[School, ...] = ("magic", "psionic")
ATTRIBUTE_ROW = "games/talishar/rows.jinja#attribute"
SKILL_ROW = "games/talishar/rows.jinja#skill"


class Allowance(NamedTuple):
    school: School
    left: int
    level: int


class TalisharSheet(SheetPanel, kw_only=True):
    in_rows = ("attributes", "skills")
    sheet: Sheet
    attributes: list[Row]
    skills: list[Row]
    weapons: list[tuple[str, Strike]]
    armour: list[tuple[str, Armour, Guard | None]]
    powers: list[tuple[str, Strike, str]]  # Each with a description of what it does.
    allowances: list[Allowance]
    power_level: PowerLevel

    @classmethod
    def particulars(cls, holder: Holder, sheet: Sheet, house: House) -> dict[str, Any]:
        return {
            "attributes": [
                holder.row(name, ATTRIBUTE_ROW, trait(sheet, name), sheet.attributes[name])
                for name in ATTRIBUTES
            ],
            "skills": [
                holder.row(SKILL + key, SKILL_ROW, key, trait(sheet, SKILL + key))
                for key, _ in by_name(sheet.skills)
            ],
            "weapons": [
                (k, arms.strike(sheet, arms.WEAPON + k)) for k, _ in by_name(sheet.weapons)
            ],
            "armour": _armour(sheet, house),
            "powers": [
                (key, arms.strike(sheet, arms.POWER + key), powers.terms_of(power))
                for key, power in by_name(sheet.powers)
            ],
            "allowances": [
                Allowance(school, max(0, strain.allowance_left(sheet, school)), level)
                for school in SCHOOLS
                if (level := sheet.level_in(school))
            ],
            "power_level": power_level(house, sheet),
        }

    @property
    def restart_at(self) -> int:
        return training.restart_at(self.sheet.course.level) if self.sheet.course else 0


def _armour(sheet: Sheet, house: House) -> list[tuple[str, Armour, Guard | None]]:
    """Each piece of armour, with the defence that it gives if it is the piece in use."""
    rows: list[tuple[str, Armour, Guard | None]] = []
    for key, item in by_name(sheet.armour):
        alone = structs.replace(sheet, armour={key: item}, wards={})
        best = arms.guard(house, sheet, item.against)
        counts = best == arms.guard(house, alone, item.against)
        counts &= best != arms.guard(house, structs.replace(alone, armour={}), item.against)
        rows.append((key, item, best if counts and best not in (r[2] for r in rows) else None))
    return rows
