from typing import Any, NamedTuple

from msgspec import structs

from campaigns.rows import Row
from characters.panels import Holder, SheetPanel
from rules.talishar import arms, strain, training
from rules.talishar.arms import Guard
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, Armour, School
from rules.talishar.power_level import power_level
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL, trait
from rules.things import by_name

SCHOOLS: tuple[School, ...] = ("magic", "psionic")


class Allowance(NamedTuple):
    school: School
    left: int
    level: int


class TalisharSheet(SheetPanel, kw_only=True):
    in_rows = ("attributes", "skills", "used_today")
    sheet: Sheet
    attributes: list[Row]
    skills: list[Row]
    weapons: list[tuple[str, Row]]  # By key, as are the next two.
    armour: list[tuple[str, Row]]
    powers: list[tuple[str, Row]]
    allowances: list[Row]
    power_level: Row

    @classmethod
    def particulars(cls, holder: Holder, sheet: Sheet, house: House) -> dict[str, Any]:
        def row(macro: str, key: str, *facts: Any) -> Row:
            return holder.row(f"{macro}-{key}", f"games/talishar/rows.jinja#{macro}", *facts)

        return {
            "attributes": [
                row("attribute", name, trait(sheet, name), sheet.attributes[name])
                for name in ATTRIBUTES
            ],
            "skills": [
                row("skill", k, k, trait(sheet, SKILL + k)) for k, _ in by_name(sheet.skills)
            ],
            "weapons": [
                (k, row("weapon", k, arms.strike(sheet, arms.WEAPON + k), cls.remarks(weapon)))
                for k, weapon in by_name(sheet.weapons)
            ],
            "armour": [
                (k, row("armour", k, item, guard, cls.remarks(item)))
                for k, item, guard in _armour(sheet, house)
            ],
            "powers": [
                (k, row("power", k, arms.strike(sheet, arms.POWER + k)))
                for k, _ in by_name(sheet.powers)
            ],
            "allowances": [row("allowance", each.school, each) for each in _allowances(sheet)],
            "power_level": row("power_level", "", power_level(house, sheet)),
        }

    @property
    def restart_at(self) -> int:
        return training.restart_at(self.sheet.course.level) if self.sheet.course else 0


def _allowances(sheet: Sheet) -> list[Allowance]:
    return [
        Allowance(school, max(0, strain.allowance_left(sheet, school)), level)
        for school in SCHOOLS
        if (level := sheet.level_in(school))
    ]


def _unwarded(sheet: Sheet) -> dict[str, Any]:
    return {key: each for key, each in sheet.effects.items() if not each.effect.dice}


def _armour(sheet: Sheet, house: House) -> list[tuple[str, Armour, Guard | None]]:
    """Each piece of armour, with the defence that it gives if it is the piece in use."""
    rows: list[tuple[str, Armour, Guard | None]] = []
    for key, item in by_name(sheet.armour):
        alone = structs.replace(sheet, armour={key: item}, effects=_unwarded(sheet))
        best = arms.guard(house, sheet, item.against)
        counts = best == arms.guard(house, alone, item.against)
        counts &= best != arms.guard(house, structs.replace(alone, armour={}), item.against)
        rows.append((key, item, best if counts and best not in (r[2] for r in rows) else None))
    return rows
