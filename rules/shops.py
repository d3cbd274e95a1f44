"""Buying and selling. A shop holds only counts: its wares and prices are the catalogue's."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from msgspec import Meta, structs

from rules import belongings
from rules.belongings import Lot, Trade
from rules.fields import Record
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal

MAX_MARKUP = 1000
MAX_STOCK = 99_999_999
MAX_WARES = 5000
PRICE_FIELDS = ("price", "coin")  # Only a game with several coins has the second.

Markup = Annotated[int, Meta(ge=-100, le=MAX_MARKUP)]  # In percent.
Stock = Annotated[int, Meta(ge=0, le=MAX_STOCK)]
# The catalogue's, by place. A ware's quantity is how many its price is for.
Wares = Mapping[str, Lot]


class Shop(Record, frozen=True, tag="shop"):
    markup: Markup = 0
    # How many single things of each ware are left, by place. None is unlimited.
    stock: Annotated[dict[str, Stock | None], Meta(max_length=MAX_WARES)] = {}


@dataclass(frozen=True)
class Till:
    """One shop's deals, with all that its prices depend on."""

    trade: Trade
    shop: Shop
    wares: Wares
    rivals: Sequence[Shop] = ()  # The other open shops.
    secret: Container[str] = ()  # Wares that only the RM may put on a shelf.
    is_made_up: Callable[[Lot], bool] = lambda lot: False

    def asking(self, place: str, number: int) -> int:
        """The price with the mark-up, rounded up."""
        return self._marked_up(self.wares[place], number, self.shop.markup)

    def offering(self, lot: Lot) -> int:
        """Half the catalogue's price or half the least that is asked anywhere, rounded down.

        So nothing sells for more than it can be bought for. A sheet's own price is ignored.
        """
        ware = self.wares.get(lot.original)
        if ware is None or lot.cursed or self.is_made_up(lot):
            return 0
        # This shop always counts, since it will sell what it buys.
        sellers = [self.shop, *(each for each in self.rivals if lot.original in each.stock)]
        least = self._marked_up(ware, lot.quantity, min(each.markup for each in sellers))
        return min(self.trade.cost(ware.thing) * lot.quantity // lot_size(ware), least) // 2

    def buy(
        self, actor: Actor[Any], place: str, number: int, shown: int
    ) -> tuple[Shop, Outcome[Any]]:
        if place not in self.shop.stock or (ware := self.wares.get(place)) is None:
            raise Refusal("The shop does not sell that.")
        if (left := self.shop.stock[place]) is not None and left < number:
            has = f"The shop has only {belongings.tally(ware.name, left)}."
            raise Refusal(has if left else f"{ware.name} is sold out.")
        what = belongings.tally(ware.name, number)
        price = self._agreed(what, self.asking(place, number), shown)
        sheet = _repriced(actor.sheet, ware)
        for each in belongings.counted(ware.thing, number):
            sheet = belongings.put(sheet, ware._replace(thing=each))
        outcome: Outcome[Any] = Outcome(f"{actor.name} buys {what} for {self.trade.spelled(price)}")
        outcome.update(actor, sheet)
        belongings.pay(self.trade, outcome, actor, -price)
        return self._restocked(place, -number), outcome

    def sell(
        self, actor: Actor[Any], place: str, number: int, shown: int
    ) -> tuple[Shop, Outcome[Any]]:
        sheet, lot = belongings.take(actor.sheet, place, number, actor.name)
        if not (offer := self.offering(lot)):
            raise Refusal(f"The shop will give nothing for {lot}.")
        price = self._agreed(str(lot), offer, shown)
        outcome: Outcome[Any] = Outcome(f"{actor.name} sells {lot} for {self.trade.spelled(price)}")
        outcome.update(actor, sheet)
        belongings.pay(self.trade, outcome, actor, price)
        return self._restocked(lot.original, number), outcome

    def _marked_up(self, ware: Lot, number: int, markup: int) -> int:
        return -(-self.trade.cost(ware.thing) * number * (100 + markup) // (100 * lot_size(ware)))

    def _agreed(self, what: str, price: int, shown: int) -> int:
        if price != shown:
            now = self.trade.spelled(price)
            raise Refusal(f"The price of {what} is now {now}, so no deal was made.", "new-price")
        return price

    def _restocked(self, place: str, change: int) -> Shop:
        stock = self.shop.stock
        has_room = place in stock or (place not in self.secret and len(stock) < MAX_WARES)
        if (left := stock.get(place, 0)) is None or not has_room:
            return self.shop
        return structs.replace(self.shop, stock=stock | {place: min(MAX_STOCK, left + change)})


def _repriced(sheet: Any, ware: Lot) -> Any:
    """Gear that was bought at an earlier price takes the ware's, so that the two can stack."""
    if ware.kind != "gear":
        return sheet
    price = {name: getattr(ware.thing, name) for name in PRICE_FIELDS if hasattr(ware.thing, name)}
    bought = {
        key: structs.replace(gear, **price)
        for key, gear in sheet.gear.items()
        if gear.key == ware.key and gear.price and ware.thing.price
    }
    return structs.replace(sheet, gear=sheet.gear | bought)


def lot_size(ware: Lot) -> int:
    """How many the catalogue's price is for."""
    return max(1, ware.quantity)
