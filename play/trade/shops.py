"""The RM's shops, and buying and selling at them."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.log.events import Acted, EntryKind
from campaigns.models import Audience, Campaign, Entry
from campaigns.refusals import NotFound, find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.signals import renaming
from play.access import Keys, pick
from play.models import Store
from play.recording import record
from play.table import TableState
from play.trade.stash import Quantity, customers, insist_awake, trade_of
from play.trade.wares import secrets_of, wares_of
from rules import belongings, shops
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import Report
from rules.shops import MAX_MARKUP, MAX_WARES, Shop

MAX_SHOPS = 100

Name = Annotated[str, Meta(min_length=1, max_length=60)]
Markup = Annotated[int, Meta(ge=-100, le=MAX_MARKUP)]
Exchanged = tuple[Outcome[Any], bool]  # The rule's outcome, and whether the thing is secret.


def shop_of(viewer: Viewer, key: str) -> Store:
    """A player finds only open shops."""
    store = find(viewer.campaign.stores.shops(), key=key)
    if not (store.is_open or viewer.is_rm):
        raise NotFound
    return store


class CreateShop(Command, tag="shop.create"):
    """With unlimited stock of those `kinds`: all that has a price, and is not secret or cursed."""

    name: Name
    markup: Markup = 0
    kinds: Sequence[Literal["weapon", "armour", "gear"]] = ()
    opened: bool = True

    def run(self, action: Action) -> Store:
        campaign, trade = action.campaign, trade_of(action.campaign)
        if campaign.stores.shops().count() >= MAX_SHOPS:
            raise Refusal(f"A campaign has {MAX_SHOPS} shops at most. Remove one first.")
        lots = wares_of(campaign, kind__in=self.kinds, secret=False).values()
        stock = dict.fromkeys(lot.place for lot in lots if trade.cost(lot.thing) and not lot.cursed)
        status = Store.Status.OPEN if self.opened else Store.Status.CLOSED
        store = Store(campaign=campaign, name=self.name, status=status)
        store.goods = _within_limit(Shop(self.markup, stock))
        action.add(store)
        _log(action, store, "opens" if self.opened else "is set up", public=self.opened)
        return store


class EditShop(Command, tag="shop.edit"):
    """Stock `count` of each of `wares`, or with None an unlimited number, and `drop` one."""

    shop: Key
    name: Name
    markup: Markup
    wares: Keys = ()
    count: Annotated[int, Meta(ge=0, le=belongings.MAX_QUANTITY)] | None = None
    drop: Key = ""

    def run(self, action: Action) -> Store:
        store = shop_of(action.viewer, self.shop)
        if self.wares and not wares_of(action.campaign).keys() >= set(self.wares):
            raise NotFound
        was, store.name = store.name, self.name
        store.goods = structs.replace(store.goods, markup=self.markup)
        if self.name != was:
            renaming.send(Store, row=store, was=was)
        _log(action, store, f"has a mark-up of {self.markup}%")
        stock = {place: left for place, left in store.goods.stock.items() if place != self.drop}
        stock |= dict.fromkeys(self.wares, self.count)
        store.goods = _within_limit(Shop(self.markup, stock))
        _log(action, store, "changes its stock")
        return store


class OpenOrCloseShop(Command, tag="shop.open-or-close"):
    shop: Key
    status: Literal["open", "closed"]

    def run(self, action: Action) -> None:
        store = shop_of(action.viewer, self.shop)
        store.status = self.status
        _log(action, store, "opens" if store.is_open else "closes", public=True)


class RemoveShop(Command, tag="shop.remove"):
    shop: Key

    def run(self, action: Action) -> None:
        store = shop_of(action.viewer, self.shop)
        store.void = True
        _log(action, store, "closes for good", public=store.is_open)


class Deal(Command):
    """Buying or selling one thing. A deal in a secret thing is logged for the customer alone."""

    for_players = True
    shop: Key
    customer: Key
    thing: Key

    def run(self, action: Action) -> Entry:
        table, store = TableState.of(action.campaign), shop_of(action.viewer, self.shop)
        [customer] = pick([self.customer], customers(action.viewer))
        if not store.is_open:
            raise Refusal(f"{store.name} is closed.", "closed")
        if table.is_fighting(customer):
            action.context.object("in-a-fight", "Nobody shops in the middle of a fight.")
        insist_awake(action, actor := table.actor(customer))
        outcome, is_secret = self.exchange(action.campaign, store, actor)
        action.change(store)
        action.read(store, "status", "void")
        action.read(customer, "state")
        log: dict[str, Any] = {"audience": table.audience_for(customer)}
        if is_secret:
            log = {"audience": Audience.PRIVATE, "readers": [customer.key]}
        return record(action, EntryKind.MONEY, outcome, [customer], Acted(customer.key), **log)

    def exchange(self, campaign: Campaign, store: Store, actor: Actor[Any]) -> Exchanged:
        raise NotImplementedError


class Buy(Deal, tag="shop.buy"):
    def exchange(self, campaign: Campaign, store: Store, actor: Actor[Any]) -> Exchanged:
        trade, wares = trade_of(campaign), wares_of(campaign)
        store.goods, outcome = shops.buy(trade, store.goods, wares, actor, self.thing)
        return outcome, self.thing in wares_of(campaign, secret=True)


class Sell(Deal, tag="shop.sell"):
    number: Quantity | None = None  # By default, as many as the catalogue prices together.

    def exchange(self, campaign: Campaign, store: Store, actor: Actor[Any]) -> Exchanged:
        trade, wares = trade_of(campaign), wares_of(campaign)
        lot = belongings.lots(actor.sheet).get(self.thing)
        number = self.number or (shops.sold_at_once(wares, lot).quantity if lot else None)
        store.goods, outcome = shops.sell(trade, store.goods, wares, actor, self.thing, number)
        return outcome, self.thing in secrets_of(campaign, actor.sheet)


def _within_limit(shop: Shop) -> Shop:
    if len(shop.stock) > MAX_WARES:
        raise Refusal(f"A shop sells {MAX_WARES} different things at most.")
    return shop


def _log(action: Action, store: Store, news: str, *, public: bool = False) -> None:
    if store.state() != store.logged:
        action.change(store)
        audience = Audience.PUBLIC if public else Audience.SECRET
        action.log(EntryKind.MONEY, Report(f"{store.name} {news}."), audience=audience)
