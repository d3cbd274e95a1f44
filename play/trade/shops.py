"""The RM's shops, and buying and selling at them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec import structs

from campaigns.log.events import Acted, EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from characters.signals import renaming
from play.models import Store
from play.table import TableState
from play.trade.stash import insist_awake, trade_of
from play.trade.wares import secrets_of, wares_of
from rules import shops
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import Report
from rules.shops import MAX_WARES, Shop

MAX_SHOPS = 100


def found(action: Action, name: str, markup: int, kinds: Collection[str], *, opened: bool) -> Store:
    """With no end of everything of those `kinds` that has a price, and no secret or curse."""
    campaign, trade = action.campaign, trade_of(action.campaign)
    if campaign.stores.shops().count() >= MAX_SHOPS:
        raise Refusal(f"A campaign has {MAX_SHOPS} shops at most. Remove one first.")
    listed = wares_of(campaign, kind__in=kinds, secret=False).values()
    stock = dict.fromkeys(lot.place for lot in listed if trade.cost(lot.thing) and not lot.cursed)
    status = Store.Status.OPEN if opened else Store.Status.CLOSED
    store = Store(campaign=campaign, name=name, status=status)
    store.goods = _within_limit(Shop(markup, stock))
    action.add(store)
    _log(action, store, "opens" if opened else "is set up", public=opened)
    return store


def revise(action: Action, store: Store, name: str, markup: int) -> None:
    was, store.name, store.goods = store.name, name, structs.replace(store.goods, markup=markup)
    if name != was:
        renaming.send(Store, row=store, was=was)
    _log(action, store, f"has a mark-up of {markup}%")


def restock(
    action: Action, store: Store, stock: Mapping[str, int | None], dropped: str = ""
) -> None:
    kept = {place: left for place, left in store.goods.stock.items() if place != dropped}
    store.goods = _within_limit(structs.replace(store.goods, stock=kept | dict(stock)))
    _log(action, store, "changes its stock")


def set_open(action: Action, store: Store, *, opened: bool) -> None:
    if opened != store.is_open:
        store.status = Store.Status.OPEN if opened else Store.Status.CLOSED
        _log(action, store, "opens" if opened else "closes", public=True)


def remove(action: Action, store: Store) -> None:
    store.void = True
    _log(action, store, "closes for good", public=store.is_open)


def buy(action: Action, store: Store, buyer: Character, place: str) -> Entry:
    trade, listed = trade_of(action.campaign), wares_of(action.campaign)
    return _deal(
        action,
        store,
        buyer,
        lambda a: shops.buy(trade, store.goods, listed, a, place),
        secret=place in wares_of(action.campaign, secret=True),
    )


def sell(
    action: Action, store: Store, seller: Character, place: str, number: int | None = None
) -> Entry:
    trade, listed = trade_of(action.campaign), wares_of(action.campaign)
    return _deal(
        action,
        store,
        seller,
        lambda a: shops.sell(trade, store.goods, listed, a, place, number),
        secret=place in secrets_of(action.campaign, seller.sheet),
    )


def _deal(
    action: Action,
    store: Store,
    customer: Character,
    rule: Callable[[Actor[Any]], tuple[Shop, Outcome[Any]]],
    *,
    secret: bool,
) -> Entry:
    table = TableState.of(action.campaign)
    customer = table.own(customer)
    if not store.is_open:
        raise Refusal(f"{store.name} is closed.")
    if table.is_fighting(customer):
        action.context.object("in-a-fight", "Nobody shops in the middle of a fight.")
    insist_awake(action, actor := table.actor(customer))
    store.goods, outcome = rule(actor)
    action.change(store)
    action.read(store, "status", "void")
    action.read(customer, "state")
    log: dict[str, Any] = {"audience": table.audience_for(customer)}
    if secret:
        log = {"audience": Audience.PRIVATE, "readers": [customer.key]}
    return table.record(action, EntryKind.MONEY, outcome, [customer], Acted(customer.key), **log)


def _within_limit(shop: Shop) -> Shop:
    if len(shop.stock) > MAX_WARES:
        raise Refusal(f"A shop sells {MAX_WARES} different things at most.")
    return shop


def _log(action: Action, store: Store, news: str, *, public: bool = False) -> None:
    if store.state() != store.logged:
        action.change(store)
        audience = Audience.PUBLIC if public else Audience.SECRET
        action.log(EntryKind.MONEY, Report(f"{store.name} {news}."), audience=audience)
