"""The columns that Talislanta's lists have beyond those of every game."""

from collections.abc import Iterator
from typing import Any

from characters.spreadsheets.cells import Column, Number, Values
from characters.spreadsheets.creatures import CreatureLayout
from characters.spreadsheets.layouts import Data, layout_for
from rules.talislanta import items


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
