"""The rulebook's one figure for weighing a character against a creature."""

from math import ceil
from typing import NamedTuple

from rules.talishar.arms import DEFENCES
from rules.talishar.house import House
from rules.talishar.items import AttackType, School
from rules.talishar.sheet import Sheet


class PowerLevel(NamedTuple):
    combat: int
    magic: int
    psionic: int
    power: int
    attributes: int  # Their average.


def average(*numbers: int) -> int:
    return ceil(sum(numbers) / len(numbers))


def power_level(house: House, sheet: Sheet) -> PowerLevel:
    def school(name: School, attack_type: AttackType) -> int:
        usable = [p for p in sheet.powers.values() if p.school == name and sheet.level_in(name)]
        best = max(map(sheet.level_of, usable), default=0)
        return average(best, sheet.level_in(DEFENCES[house.defences][attack_type]))

    combat = average(sheet.level_in("melee", "ranged"), sheet.level_in("defence"))
    magic, psionic = school("magic", "magical"), school("psionic", "psionic")
    attributes = average(*(attribute.full for attribute in sheet.attributes.values()))
    return PowerLevel(combat, magic, psionic, average(combat, magic, psionic), attributes)


def party_level(house: House, sheets: list[Sheet]) -> PowerLevel | None:
    levels = [power_level(house, sheet) for sheet in sheets]
    columns = zip(*levels, strict=True)
    return PowerLevel(*(average(*column) for column in columns)) if levels else None
