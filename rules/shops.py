"""Buying and selling. A shop holds only counts: its wares and prices are the catalogue's."""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, structs

from rules import belongings
from rules.belongings import MAX_QUANTITY, Lot, Trade
from rules.fields import Record
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal

MAX_MARKUP = 1000
MAX_WARES = 500

Wares = Mapping[str, Lot]  # The catalogue's, by place.


class Shop(Record, frozen=True, tag="shop"):
    markup: Annotated[int, Meta(ge=-100, le=MAX_MARKUP)] = 0  # In percent.
    # How many lots of each ware are in stock, by place. None is unlimited.
    stock: Annotated[dict[str, belongings.Quantity | None], Meta(max_length=MAX_WARES)] = {}


def asking(trade: Trade, shop: Shop, ware: Lot) -> int:
    """The shop's selling price, rounded up."""
    return -(-trade.cost(ware.thing) * (100 + shop.markup) // 100)


def offering(trade: Trade, wares: Wares, lot: Lot) -> int:
    """Half the catalogue's price, rounded down. A sheet's own price is editable, so ignored."""
    ware = wares.get(lot.original)
    if ware is None or lot.cursed:
        return 0
    return trade.cost(ware.thing) * lot.quantity // max(1, ware.quantity) // 2


def sold_at_once(wares: Wares, lot: Lot) -> Lot:
    """As many as the catalogue prices together, or what is left."""
    ware = wares.get(lot.original, lot)
    return lot.part(min(lot.quantity, max(1, ware.quantity)))


def buy(
    trade: Trade, shop: Shop, wares: Wares, actor: Actor[Any], place: str
) -> tuple[Shop, Outcome[Any]]:
    if place not in shop.stock or (ware := wares.get(place)) is None:
        raise Refusal("The shop does not sell that.")
    if (left := shop.stock[place]) == 0:
        raise Refusal(f"{ware.name} is sold out.")
    price = asking(trade, shop, ware)
    outcome: Outcome[Any] = Outcome(f"{actor.name} buys {ware} for {trade.spelled(price)}")
    outcome.update(actor, belongings.put(actor.sheet, ware))
    belongings.pay(trade, outcome, actor, -price)
    return _stocked(shop, place, left and left - 1), outcome


def sell(
    trade: Trade, shop: Shop, wares: Wares, actor: Actor[Any], place: str, number: int | None
) -> tuple[Shop, Outcome[Any]]:
    """If the shop's stock of the ware is limited, whole lots are added back to it."""
    sheet, lot = belongings.take(actor.sheet, place, number, actor.name)
    if not (price := offering(trade, wares, lot)):
        raise Refusal(f"The shop will give nothing for {lot}.")
    outcome: Outcome[Any] = Outcome(f"{actor.name} sells {lot} for {trade.spelled(price)}")
    outcome.update(actor, sheet)
    belongings.pay(trade, outcome, actor, price)
    if (left := shop.stock.get(lot.original)) is not None:
        returned = lot.quantity // max(1, wares[lot.original].quantity)
        shop = _stocked(shop, lot.original, min(MAX_QUANTITY, left + returned))
    return shop, outcome


def _stocked(shop: Shop, place: str, left: int | None) -> Shop:
    return structs.replace(shop, stock=shop.stock | {place: left})
