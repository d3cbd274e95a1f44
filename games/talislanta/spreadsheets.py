"""The columns that Talislanta's lists have beyond those of every game."""

from collections.abc import Iterator
from typing import Any

from characters.spreadsheets.cells import Column, NameList, Number, Values
from characters.spreadsheets.creatures import CreatureLayout
from characters.spreadsheets.layouts import Data, Layout, layout_for
from rules.names import fold
from rules.talislanta import items

LEVELS = {"strong": 4, "fair": 2}


@layout_for(items.Creature)
class TalislantaCreatureLayout(CreatureLayout):
    """A skill that is listed with no level has the one in the next column."""

    def offered(self) -> Iterator[Column]:
        for column in super().offered():
            yield column
            if column.name == "skills":
                yield self.column("skills", label="Other skills")
                label = "Level in those skills"
                yield Number(
                    name="skill_level", label=label, default=1, least=0, most=items.MAX_LEVEL
                )

    def take(self, record: Any, rest: Data, values: Values) -> None:
        super().take(record, rest, values)
        if len({rank.level for rank in record.skills}) == 1:
            values["skill_level"] = record.skills[0].level
            values["skills"] = [{"skill": rank.skill.name} for rank in record.skills]

    def put(self, values: Values, data: Data) -> None:
        super().put(values, data)
        data["skills"] = [{"level": values["skill_level"]} | rank for rank in values["skills"]]


@layout_for(items.Archetype)
class ArchetypeLayout(Layout):
    """Two common levels have a column each. A skill that is in several has its first's level."""

    def offered(self) -> Iterator[Column]:
        for column in super().offered():
            if column.name == "skills":
                for name, level in LEVELS.items():
                    yield NameList(
                        name=name, label=f"Skills at level {level}", default=[], most=200
                    )
                yield self.column("skills", label="Other skills")
            else:
                yield column

    def take(self, record: Any, rest: Data, values: Values) -> None:
        super().take(record, rest, values)
        for name, level in LEVELS.items():
            values[name] = [rank.skill.name for rank in record.skills if rank.level == level]
        values["skills"] = [r for r in values["skills"] if r.get("level") not in LEVELS.values()]

    def put(self, values: Values, data: Data) -> None:
        super().put(values, data)
        common = ({"skill": s, "level": n} for name, n in LEVELS.items() for s in values[name])
        ranks: dict[str, Data] = {}
        for rank in (*common, *values["skills"]):
            ranks.setdefault(fold(rank["skill"]), rank)
        data["skills"] = list(ranks.values())
