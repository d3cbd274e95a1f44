"""Handing things over, and the stash."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.command_views import submit
from campaigns.commands import Command
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import Form, posted
from play.access import playing
from play.forms import party_field
from play.table import TableState
from play.trade import stash
from play.trade.forms import GivingForm
from play.trade.wares import secrets_of
from rules import belongings
from rules.refusal import Refusal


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
def contents(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Show the stash. A POST splits its coins."""
    trade, form = stash.trade_of(viewer.campaign), Form(posted(request))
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
    trade, place = stash.trade_of(viewer.campaign), request.GET.get("thing", "")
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
