"""Keeping shops, shopping, handing things over, and the stash."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.commands import Command
from campaigns.refusals import find
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import Form, posted, removing, verb
from play.access import pick, playing, present
from play.forms import party_field
from play.models import Store
from play.table import TableState
from play.trade import quotes, shops, stash
from play.trade.deals import shoppers, till_of
from play.trade.forms import DealForm, GivingForm, NewShopForm, StockForm
from play.trade.stash import customers, trade_of
from play.trade.wares import secrets_of
from rules import belongings
from rules.refusal import Refusal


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
    store = shops.shop_of(viewer, key)
    if removing(request):
        return undoable(request, send(request, viewer, shops.RemoveShop(key)))
    form = StockForm(store, till := till_of(store), data=posted(request))
    if form.is_valid() and (result := submit(request, viewer, form, form.command(key))):
        if "drop" not in request.POST:
            return done(request, viewer)
        form = StockForm(store := result.value, till := till_of(store))
    shelf = quotes.for_sale(viewer, till, 0, posted(request) or request.GET)
    context: dict[str, Any] = {"shop": store, "shelf": shelf, "removable": True}
    return dialog(request, viewer, form, store.name, "Save", "play/trade/stock.html", **context)


@member_view
@require_safe
def open_shops(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """From a sheet: the shop that is open, or a choice of them."""
    table, customer = playing(viewer, key)
    if customer not in shoppers(viewer, key):
        raise Refusal(f"{customer.name} cannot go shopping.")
    found = [store for store in table.stores if store.is_open]
    if len(found) == 1:
        return redirect(
            reverse("shop", args=[viewer.campaign.pk, found[0].key], query={"for": key})
        )
    title, template = f"{customer.name} goes shopping", "play/trade/open_shops.html"
    return dialog(request, viewer, None, title, template=template, shops=found, customer=customer)


@member_view
def browse(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The dialog stays open after a deal, with the purse and the stock updated."""
    store, customer = _visit(request, viewer, key)
    form, result, asked = None, None, (posted(request) or request.GET).dict()
    if request.method == "POST":
        form = DealForm(verb(request), request.POST)
        if customer is None:
            form.add_error(None, "Make a character first.")
        elif form.is_valid():
            result = submit(request, viewer, form, form.command(key, customer.key))
    if result:
        asked = {name: asked[name] for name in ("q", "page") if name in asked}
        store, customer = _visit(request, viewer := result.viewer, key)
    till = till_of(store)
    coins = till.trade.coins(customer.sheet) if customer else -1
    return dialog(
        request,
        viewer,
        form,
        store.name,
        template="play/trade/shop.html",
        store=store,
        customer=customer,
        customers=dict.fromkeys(filter(None, [*customers(viewer), customer])),
        last_deal=result and result.value,
        purse=customer and till.trade.spelled(coins),
        shelf=quotes.for_sale(viewer, till, coins, asked),
        sellable=quotes.sellable(till, customer.sheet, asked) if customer else [],
        selling=verb(request).startswith("sell:"),
    )


@member_view
def hand_over(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, giver = playing(viewer, key)
    takers = stash.takers(viewer, giver, request.GET.get("thing", ""), present(viewer))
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


def _visit(request: HttpRequest, viewer: Viewer, key: str) -> tuple[Store, Character | None]:
    """The shop, and the customer whom `?for=` names or else the viewer's own."""
    store = find(viewer.campaign.stores.shops(), key=key)
    if not (store.is_open or viewer.is_rm):
        raise Refusal("That shop is closed.")
    if asked := request.GET.get("for"):
        return store, pick([asked], shoppers(viewer, asked))[0]
    return store, next(iter(customers(viewer)), None)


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
