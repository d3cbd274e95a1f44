"""The RM's shops: opening, stocking and closing them."""

from collections.abc import Sequence
from typing import Annotated, Literal

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign
from campaigns.refusals import NotFound, find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.signals import renaming
from play.access import Keys
from play.models import Store
from play.trade.stash import trade_of
from play.trade.wares import wares_of
from rules.refusal import Refusal
from rules.report import Report
from rules.shops import MAX_WARES, Markup, Shop, Stock

MAX_SHOPS = 100

Name = Annotated[str, Meta(min_length=1, max_length=60)]


def shop_of(viewer: Viewer, key: str) -> Store:
    """A player finds only open shops."""
    store = find(viewer.campaign.stores.shops(), key=key)
    if not (store.is_open or viewer.is_rm):
        raise NotFound
    return store


def insist_room(campaign: Campaign) -> None:
    if campaign.stores.shops().count() >= MAX_SHOPS:
        raise Refusal(f"A campaign has {MAX_SHOPS} shops at most. Remove one first.")


class CreateShop(Command, tag="shop.create"):
    """With unlimited stock of those `kinds`: all that has a price, and is not secret or cursed."""

    name: Name
    markup: Markup = 0
    kinds: Sequence[Literal["weapon", "armour", "gear"]] = ()
    opened: bool = True

    def run(self, action: Action) -> Store:
        campaign, trade = action.campaign, trade_of(action.campaign)
        insist_room(campaign)
        lots = (lot for lot in wares_of(campaign, secret=False).values() if lot.kind in self.kinds)
        stock = dict.fromkeys(lot.place for lot in lots if trade.cost(lot.thing) and not lot.cursed)
        status = Store.Status.OPEN if self.opened else Store.Status.CLOSED
        store = Store(campaign=campaign, name=self.name, status=status)
        store.goods = _within_limit(Shop(self.markup, stock))
        action.add(store)
        _log(action, store, "opens" if self.opened else "is set up", public=self.opened)
        return store


class EditShop(Command, tag="shop.edit"):
    """Set the stock of each of `wares` to `count`, where None is unlimited. Stop selling `drop`.

    A `name` or `markup` of None stays as it is.
    """

    shop: Key
    name: Name | None = None
    markup: Markup | None = None
    wares: Keys = ()
    count: Stock | None = None
    drop: Key = ""

    def run(self, action: Action) -> Store:
        store = shop_of(action.viewer, self.shop)
        if self.wares and not wares_of(action.campaign).keys() >= set(self.wares):
            raise NotFound
        markup = store.goods.markup if self.markup is None else self.markup
        was, store.name = store.name, self.name or store.name
        store.goods = structs.replace(store.goods, markup=markup)
        if store.name != was:
            renaming.send(Store, row=store, was=was)
        _log(action, store, f"has a mark-up of {markup}%")
        stock = {place: left for place, left in store.goods.stock.items() if place != self.drop}
        stock |= dict.fromkeys(self.wares, self.count)
        store.goods = _within_limit(Shop(markup, stock))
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


def _within_limit(shop: Shop) -> Shop:
    if len(shop.stock) > MAX_WARES:
        raise Refusal(f"A shop sells {MAX_WARES:,} different things at most.")
    return shop


def _log(action: Action, store: Store, news: str, *, public: bool = False) -> None:
    """Log what has changed in the shop since its last entry, if anything has."""
    if store.state() != store.logged:
        action.change(store)
        audience = Audience.PUBLIC if public else Audience.SECRET
        action.log(EntryKind.MONEY, Report(f"{store.name} {news}."), audience=audience)
