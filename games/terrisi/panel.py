from typing import Any, NamedTuple

from campaigns.rows import Row
from characters.panels import Holder, SheetPanel
from rules.terrisi import arms, fate, wounds
from rules.terrisi.attributes import ATTRIBUTES, SHORT, TITLES, Attributes
from rules.terrisi.house import House
from rules.terrisi.items import PLACES, Armour, Gear, Weapon
from rules.terrisi.sheet import DEEDS_PER_POINT, FULL_FATE, Sheet
from rules.things import by_name


class Score(NamedTuple):
    name: str
    title: str
    short: str
    value: int


def scores(attributes: Attributes) -> list[Score]:
    return [Score(name, TITLES[name], SHORT[name], attributes.of(name)) for name in ATTRIBUTES]


class TerrisiSheet(SheetPanel, kw_only=True):
    in_rows = ("injuries", "blows")
    sheet: Sheet
    wounds: Row
    weapons: list[tuple[str, arms.Strike]]

    full_fate = FULL_FATE
    deeds_per_point = DEEDS_PER_POINT

    @classmethod
    def particulars(cls, holder: Holder, sheet: Sheet, house: House) -> dict[str, Any]:
        macro, keys = "games/terrisi/parts.jinja#wounds", (key for key, _ in by_name(sheet.weapons))
        return {
            "wounds": holder.row("wounds", macro, wounds.body(sheet), len(sheet.blows)),
            "weapons": [(key, arms.strike(house, sheet, f"weapon:{key}")) for key in keys],
        }

    @property
    def subtitle(self) -> str:
        chosen, identity = self.sheet.character_class, self.sheet.identity
        parts = [chosen.title if chosen else "No class", identity.guild, identity.occupation]
        return " · ".join(filter(None, parts))

    @property
    def scores(self) -> list[Score]:
        return scores(self.sheet.attributes)

    @property
    def armour(self) -> list[tuple[str, Armour, list[str]]]:
        pieces = by_name(self.sheet.armour)
        return [(key, piece, [PLACES[place] for place in piece.covers]) for key, piece in pieces]

    @property
    def cursed(self) -> dict[str, Weapon | Armour | Gear]:
        return fate.cursed_items(self.sheet)
