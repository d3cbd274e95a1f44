from typing import NamedTuple

from campaigns.rows import Row
from characters.panels import Holder, SheetPanel
from rules import things
from rules.talislanta import combat, experience, rolls, tiring
from rules.talislanta.house import House
from rules.talislanta.items import ATTRIBUTES, Category, Weapon
from rules.talislanta.rolls import Rating
from rules.talislanta.sheet import Sheet, Skill


class SkillRow(NamedTuple):
    key: str
    skill: Skill
    rating: int
    score: int  # Of its attribute.
    cost: int  # To improve it.


def skill_rows(sheet: Sheet) -> list[tuple[Category, list[SkillRow]]]:
    def row(skill: Skill) -> SkillRow:
        score, cost = sheet.attributes.of(skill.attribute), experience.cost_to_improve(skill)
        return SkillRow(skill.key, skill, sheet.rating(skill), score, cost)

    return [(name, list(map(row, skills))) for name, skills in sheet.skills_by_category().items()]


class TalislantaSheet(SheetPanel, kw_only=True):
    in_rows = ("hit_points", "suggested_damage", "tiring")
    sheet: Sheet
    health: Row
    tiring: Row | None

    @classmethod
    def particulars(cls, holder: Holder, sheet: Sheet, house: House) -> dict[str, Row | None]:
        macro = "games/talislanta/rows.jinja#"
        cast = tiring.spells(sheet), tiring.allowance(sheet), tiring.penalty(house, sheet)
        tires = house.tiring and bool(sheet.spells)
        return {
            "health": holder.row(
                "health", f"{macro}health", sheet.hit_points, sheet.suggested_damage
            ),
            "tiring": holder.row("tiring", f"{macro}tiring", *cast) if tires else None,
        }

    @property
    def attributes(self) -> list[tuple[str, int]]:
        return [(name, self.sheet.attributes.of(name)) for name in ATTRIBUTES]

    @property
    def categories(self) -> list[tuple[Category, list[SkillRow]]]:
        return skill_rows(self.sheet)

    @property
    def weapons(self) -> list[tuple[str, Weapon, Rating]]:
        return [
            (key, w, rolls.rating(self.sheet, w.skill, w.attribute))
            for key, w in things.by_name(self.sheet.weapons)
        ]

    @property
    def worn(self) -> int:
        return max((armour.protection for armour in self.sheet.armour.values()), default=0)

    @property
    def defence(self) -> Rating:
        best = combat.best_defence(self.sheet)
        if isinstance(best, str):
            return rolls.rating(self.sheet, None, best)
        return rolls.rating(self.sheet, best.ref, best.attribute)
