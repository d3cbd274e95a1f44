"""The columns that Terrisi's lists have beyond those of every game."""

from typing import Any

from characters.spreadsheets.cells import Values
from characters.spreadsheets.creatures import CreatureLayout, WeaponLayout
from characters.spreadsheets.layouts import Data, layout_for
from rules.terrisi import items

HANDS = {"hand": 0, "thrown": 1, "bow": 2, "crossbow": 2}


class NaturalWeaponLayout(WeaponLayout):
    """It takes the hands that its Style does, unless More says otherwise."""

    KEPT = (*WeaponLayout.KEPT, "style")

    def take(self, record: Any, rest: Data, values: Values) -> None:
        super().take(record, rest, values)
        rest["hands"] = record.hands
        if record.hands == HANDS[record.style]:
            del rest["hands"]

    def put(self, values: Values, data: Data) -> None:
        super().put(values, data)
        data.setdefault("hands", HANDS[values["style"]])


@layout_for(items.Creature)
class TerrisiCreatureLayout(CreatureLayout):
    WEAPON_LAYOUT = NaturalWeaponLayout
