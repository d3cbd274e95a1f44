"""Version 2's shops, which counted their stock in lots, and Terrisi's buying without a shop.

The catalogue's items that it is given must have been through `things_v2`.
"""

from collections.abc import Iterable, Iterator
from typing import Any

Row = dict[str, Any]

WARES = ("weapon", "armour", "gear")
MARKET_KEY = "market2345"


class Stock:
    """Turns one campaign's counts of lots into counts of single things."""

    def __init__(self, items: Iterable[Row]) -> None:
        # The removal of an item can be undone, so its size counts unless another has its key.
        gear = sorted((i for i in items if i["kind"] == "gear"), key=lambda i: not i.get("void"))
        self._sizes = {_place(item): max(1, item["data"].get("quantity", 1)) for item in gear}

    def store(self, row: Row) -> Row:
        return row | {"data": self._counted(row["data"], ["data"])}

    def entry(self, row: Row) -> Row:
        return row | {"changes": [self._change(each) for each in row["changes"]]}

    def _change(self, change: Row) -> Row:
        sides = change.keys() & {"before", "after"} if change["model"] == "play.store" else ()
        return change | {side: self._counted(change[side], change["path"]) for side in sides}

    def _counted(self, value: Any, path: list[str]) -> Any:
        """`value` is what a store's row has at `path`."""
        match path, value:
            case ["data", "stock", place], int():
                return value * self._sizes.get(place, 1)
            case ["data"] | ["data", "stock"], dict():
                return {step: self._counted(each, [*path, step]) for step, each in value.items()}
        return value


def markets(game: str, items: Iterable[Row]) -> Iterator[Row]:
    """An open shop with all that a Terrisi player could buy from their sheet, at those prices."""
    if game == "terrisi":
        sold = (i for i in items if i["kind"] in WARES and not (i["secret"] or i.get("void")))
        data = {"type": "shop", "markup": 0, "stock": dict.fromkeys(map(_place, sold))}
        yield {
            "key": MARKET_KEY,
            "void": False,
            "name": "The market",
            "status": "open",
            "data": data,
        }


def _place(item: Row) -> str:
    return f"{item['kind']}:{item['data']['key']}"
