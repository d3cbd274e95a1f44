"""The rows of a shop's dialog: each thing, how many of it, and what they would cost or fetch."""

from collections.abc import Mapping
from contextlib import suppress
from hashlib import blake2s
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator

from campaigns.viewer import Viewer
from characters.secrecy import thing_seen
from common.pickers import LONGEST_SEARCH, SHORT, SHOWN
from rules import belongings
from rules.belongings import MAX_QUANTITY, Lot
from rules.names import fold
from rules.shops import Till, lot_size

Asked = Mapping[str, Any]  # The dialog's fields as they were sent: a search, a page and numbers.


class Quote(NamedTuple):
    deal: str  # "buy" or "sell".
    lot: Lot
    number: int
    price: int
    spelled: str  # The price in words.
    left: int | None  # In the shop or, for a sale, on the sheet.
    possible: bool  # The purse and the stock allow it.

    @property
    def verb(self) -> str:
        """The value of its button, which also names its other fields."""
        return f"{self.deal}:{self.lot.place}"

    @property
    def id(self) -> str:
        return f"quote-{blake2s(self.verb.encode(), digest_size=5).hexdigest()}"

    @property
    def what(self) -> str:
        return belongings.tally(self.lot.name, self.number)

    @property
    def tag(self) -> str:
        if self.deal == "sell":
            return f"{self.left} carried" if self.left != 1 else ""
        return "" if self.left is None else f"{self.left} left" if self.left else "Sold out"


class Shelf(NamedTuple):
    """As much of a shop's stock as a dialog shows at once."""

    quotes: list[Quote]
    page: Page[Lot]
    typed: str
    total: int

    @property
    def is_long(self) -> bool:
        return self.total > SHOWN


def for_sale(viewer: Viewer, till: Till, coins: int, asked: Asked) -> Shelf:
    """The page of wares that was asked for, among those with every word of the search."""
    wares = (ware for place, ware in till.wares.items() if place in till.shop.stock)
    stocked = [ware._replace(thing=thing_seen(viewer, ware.thing)) for ware in wares]
    words = fold(typed := asked.get("q", "")[:LONGEST_SEARCH]).split()
    found = [ware for ware in stocked if all(w in fold(f"{ware} {ware.brief}") for w in words)]
    page = Paginator(found, SHORT if len(stocked) <= SHORT else SHOWN).get_page(asked.get("page"))
    return Shelf([_buying(till, ware, coins, asked) for ware in page], page, typed, len(stocked))


def sellable(till: Till, sheet: Any, asked: Asked) -> list[Quote]:
    """What the sheet holds that this shop would pay for."""
    held = belongings.lots(sheet).values()
    return [_selling(till, lot, asked) for lot in held if till.offering(lot)]


def _buying(till: Till, ware: Lot, coins: int, asked: Asked) -> Quote:
    left = till.shop.stock[ware.place]
    number = _number(asked, f"buy:{ware.place}") or min(lot_size(ware), left or MAX_QUANTITY)
    price = till.asking(ware.place, number)
    possible = price <= coins and (left is None or number <= left)
    return Quote("buy", ware, number, price, till.trade.spelled(price), left, possible)


def _selling(till: Till, lot: Lot, asked: Asked) -> Quote:
    usual = min(lot.quantity, lot_size(till.wares[lot.original]))
    usual = usual if till.offering(lot.part(usual)) else lot.quantity
    number = _number(asked, f"sell:{lot.place}") or usual
    price = till.offering(lot.part(number))
    possible = price > 0 and number <= lot.quantity
    return Quote("sell", lot, number, price, till.trade.spelled(price), lot.quantity, possible)


def _number(asked: Asked, verb: str) -> int | None:
    with suppress(ValueError):
        if 1 <= (number := int(asked.get(f"number:{verb}", ""))) <= MAX_QUANTITY:
            return number
    return None
