from typing import NamedTuple

from msgspec import structs

from characters.panels import SheetPanel
from rules.talishar import arms, powers, strain, training
from rules.talishar.arms import Guard, Strike
from rules.talishar.items import ATTRIBUTES, Armour, School
from rules.talishar.power_level import PowerLevel, power_level
from rules.talishar.sheet import Attribute, Sheet
from rules.talishar.traits import SKILL, Trait, trait
from rules.things import by_name

SCHOOLS: tuple[School, ...] = ("magic", "psionic")


class Allowance(NamedTuple):
    school: School
    left: int
    level: int


class TalisharSheet(SheetPanel, kw_only=True):
    sheet: Sheet

    @property
    def attributes(self) -> list[tuple[Trait, Attribute]]:
        return [(trait(self.sheet, name), self.sheet.attributes[name]) for name in ATTRIBUTES]

    @property
    def skills(self) -> list[tuple[str, Trait]]:
        return [(key, trait(self.sheet, SKILL + key)) for key, _ in by_name(self.sheet.skills)]

    @property
    def weapons(self) -> list[tuple[str, Strike]]:
        return [
            (k, arms.strike(self.sheet, arms.WEAPON + k)) for k, _ in by_name(self.sheet.weapons)
        ]

    @property
    def armour(self) -> list[tuple[str, Armour, Guard | None]]:
        """Each piece of armour, with the defence that it gives if it is the piece in use."""
        rows: list[tuple[str, Armour, Guard | None]] = []
        for key, item in by_name(self.sheet.armour):
            alone = structs.replace(self.sheet, armour={key: item}, wards={})
            best = arms.guard(self.house, self.sheet, item.against)
            counts = best == arms.guard(self.house, alone, item.against)
            counts &= best != arms.guard(
                self.house, structs.replace(alone, armour={}), item.against
            )
            rows.append((key, item, best if counts and best not in (r[2] for r in rows) else None))
        return rows

    @property
    def powers(self) -> list[tuple[str, Strike, str]]:
        """Each power, with a description of what it does."""
        return [
            (key, arms.strike(self.sheet, arms.POWER + key), powers.terms_of(power))
            for key, power in by_name(self.sheet.powers)
        ]

    @property
    def allowances(self) -> list[Allowance]:
        return [
            Allowance(school, max(0, strain.allowance_left(self.sheet, school)), level)
            for school in SCHOOLS
            if (level := self.sheet.level_in(school))
        ]

    @property
    def power_level(self) -> PowerLevel:
        return power_level(self.house, self.sheet)

    @property
    def restart_at(self) -> int:
        return training.restart_at(self.sheet.course.level) if self.sheet.course else 0
