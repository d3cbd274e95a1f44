"""Keeping shops, shopping, handing things over, and the stash."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.commands import Command
from campaigns.refusals import NotFound, find
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import Form, posted, removing, verb
from common.pickers import LONGEST_SEARCH, SHOWN
from play.access import playing
from play.forms import party_field
from play.models import Store
from play.table import TableState
from play.trade import shops, stash
from play.trade.forms import GivingForm, NewShopForm, StockForm
from play.trade.stash import customers, trade_of
from play.trade.wares import secrets_of, wares_of
from rules import belongings
from rules.belongings import Lot, Trade
from rules.names import fold
from rules.refusal import Refusal
from rules.shops import Wares, asking, offering, sold_at_once


class Quote(NamedTuple):
    lot: Lot
    price: str
    left: int | None = None
    possible: bool = True

    @property
    def tag(self) -> str:
        return "" if self.left is None else f"{self.left} left" if self.left else "Sold out"


@rm_view
def shop_list(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    trade_of(viewer.campaign)
    form = NewShopForm(posted(request))
    if form.is_valid():
        opened = verb(request) != "closed"
        if submit(request, viewer, form, shops.CreateShop(**form.cleaned_data, opened=opened)):
            return done(request, viewer, back="" if opened else request.path)
    kept = viewer.campaign.stores.shops()
    return dialog(request, viewer, form, "Shops", template="play/trade/shops.html", shops=kept)


@rm_view
def edit_shop(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    store, wares = shops.shop_of(viewer, key), wares_of(viewer.campaign)
    initial = {"name": store.name, "markup": store.goods.markup}
    secret = wares_of(viewer.campaign, secret=True)
    form = StockForm(wares, secret, data=posted(request), initial=initial)
    if removing(request):
        return undoable(request, send(request, viewer, shops.RemoveShop(key)))
    if form.is_valid():
        command = shops.EditShop(key, **form.cleaned_data, drop=request.POST.get("drop", ""))
        if result := submit(request, viewer, form, command):
            if not command.drop:
                return done(request, viewer)
            store = result.value
            form = StockForm(wares, secret, initial={"name": store.name, "markup": command.markup})
    stock = _for_sale(trade_of(viewer.campaign), store, wares, None)
    template = "play/trade/stock.html"
    return dialog(request, viewer, form, store.name, "Save", template, stock=stock, removable=True)


@member_view
def browse(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The dialog stays open after a deal, with the purse and the stock updated."""
    trade, held = trade_of(viewer.campaign), customers(viewer)
    store = find(viewer.campaign.stores.shops(), key=key)
    if not (store.is_open or viewer.is_rm):
        raise Refusal("That shop is closed.")
    asked = request.GET.get("for")
    customer = next((each for each in held if asked in (None, each.key)), None)
    if asked and customer is None:
        raise NotFound
    form, news = Form(posted(request)), ""
    wares, sold = wares_of(viewer.campaign), request.POST.get("sell")
    if form.is_valid() and customer is None:
        form.add_error(None, "Make a character first.")
    if customer and form.is_valid():
        deal, thing = (shops.Sell, sold) if sold else (shops.Buy, request.POST.get("buy", ""))
        if result := submit(request, viewer, form, deal(key, customer.key, thing)):
            news, store = result.value.report.title, shops.shop_of(viewer, key)
    typed = request.POST.get("q", request.GET.get("q", ""))[:LONGEST_SEARCH]
    offers, words = _for_sale(trade, store, wares, customer), fold(typed).split()
    return dialog(
        request,
        viewer,
        form,
        store.name,
        template="play/trade/shop.html",
        store=store,
        customer=customer,
        customers=held,
        news=news,
        purse=customer and trade.spelled(trade.coins(customer.sheet)),
        for_sale=[o for o in offers if all(w in fold(f"{o.lot} {o.lot.brief}") for w in words)],
        is_long=len(offers) > SHOWN,
        typed=typed,
        wanted=_wanted(trade, wares, customer) if customer else [],
    )


@member_view
def hand_over(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, giver = playing(viewer, key)
    takers = stash.takers(viewer, giver, request.GET.get("thing", ""))
    command = partial(stash.HandOver, key)
    return _give(request, viewer, command, giver.sheet, takers, f"{giver.name} gives", "Give")


@member_view
def take(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    goods = stash.goods_seen(viewer, stash.stash_of(viewer.campaign))
    takers = {each.key: each for each in stash.stash_users(viewer)}
    return _give(request, viewer, stash.TakeFromStash, goods, takers, "From the stash:", "Take")


@member_view
def stash_contents(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Show the stash. A POST splits its coins."""
    trade, form = trade_of(viewer.campaign), Form(posted(request))
    goods = stash.goods_seen(viewer, stash.stash_of(viewer.campaign))
    form.fields["who"] = party_field(TableState.of(viewer.campaign), "Split among")
    if form.is_valid() and submit(request, viewer, form, stash.SplitStash(**form.cleaned_data)):
        return done(request, viewer)
    coins = trade.coins(goods)
    return dialog(
        request,
        viewer,
        form,
        "The party's stash",
        "Split the coins" if coins else "",
        "play/trade/stash.html",
        coins=trade.spelled(coins) if coins else "",
        lots=belongings.lots(goods).values(),
        secrets=secrets_of(viewer.campaign, goods),
    )


def _for_sale(trade: Trade, store: Store, wares: Wares, customer: Character | None) -> list[Quote]:
    shop, coins = store.goods, trade.coins(customer.sheet) if customer else -1
    offers = []
    for place, ware in wares.items():
        if place in shop.stock:
            price, left = asking(trade, shop, ware), shop.stock[place]
            offers.append(Quote(ware, trade.spelled(price), left, left != 0 and price <= coins))
    return offers


def _wanted(trade: Trade, wares: Wares, customer: Character) -> list[Quote]:
    held = belongings.lots(customer.sheet).values()
    lots = ((sold_at_once(wares, lot), lot.quantity) for lot in held)
    return [
        Quote(lot, trade.spelled(price), has)
        for lot, has in lots
        if (price := offering(trade, wares, lot))
    ]


def _give(
    request: HttpRequest,
    viewer: Viewer,
    command: Callable[[str, str, int, int], Command],
    has: Any,
    takers: Mapping[str, stash.Holder],
    title: str,
    label: str,
) -> HttpResponse:
    """The dialog that gives the query's `thing` or, if there is none, coins."""
    trade, place = trade_of(viewer.campaign), request.GET.get("thing", "")
    if place and place not in belongings.lots(has):
        raise Refusal("That is no longer there. Someone may have taken it first.")
    lot = belongings.lots(has).get(place)
    form = GivingForm(trade, lot, takers, data=posted(request))
    if form.is_valid():
        to, number = form.cleaned_data["to"], form.cleaned_data.get("number") or 1
        if submit(request, viewer, form, command(to, place, number, form.coins)):
            return done(request, viewer)
    lead = lot.thing.description if lot else f"In the purse: {trade.spelled(trade.coins(has))}."
    return dialog(
        request, viewer, form, f"{title} {lot.name if lot else 'coins'}", label, lead=lead
    )
