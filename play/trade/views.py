"""Giving, the stash and loot."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import Form, posted, verb
from play.access import playing
from play.forms import party_field
from play.models import Store
from play.table import TableState
from play.trade import stash
from play.trade.forms import GivingForm
from play.trade.wares import secrets_of, without_secrets
from rules import belongings
from rules.belongings import Trade
from rules.refusal import Refusal


def trade_or_404(viewer: Viewer) -> Trade:
    if (trade := viewer.campaign.system.trade) is None:
        raise Http404
    return trade


@member_view
def hand_over(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, giver = playing(viewer, key)
    trade_or_404(viewer)
    others = (c for c in table.present(viewer) if c.key != giver.key and not c.condition.gone)
    takers: list[stash.Holder] = [*others]
    # A player who stashed a secret could not see it there to take it back.
    if viewer.is_rm or request.GET.get("thing") not in secrets_of(viewer.campaign, giver.sheet):
        takers.append(stash.stash_of(viewer.campaign))
    return _give(request, viewer, giver, giver.sheet, takers, f"{giver.name} gives", "Give")


@member_view
def take(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    trade_or_404(viewer)
    store, takers = stash.stash_of(viewer.campaign), _own(viewer)
    return _give(request, viewer, store, _seen(viewer, store), [*takers], "From the stash:", "Take")


@member_view
def contents(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A POST splits its coins."""
    trade, form = trade_or_404(viewer), Form(posted(request))
    goods = _seen(viewer, stash.stash_of(viewer.campaign))
    form.fields["who"] = party_field(TableState.of(viewer.campaign), "Split among")
    if form.is_valid():
        _own(viewer)
        with acting(request, viewer, form) as action:
            stash.split(action, form.cleaned_data["who"])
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


@rm_view
@require_POST
def loot(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    pile = get_object_or_404(viewer.campaign.stores, status=Store.Status.LOOT, key=key)
    if not pile.void:
        with acting(request, viewer) as action:
            stash.settle_loot(action, pile, taken=verb(request) != "leave")
    return done(request, viewer)


def customers(viewer: Viewer) -> list[Character]:
    party = TableState.of(viewer.campaign).party
    held = [each for each in party if each.is_held_by(viewer) and not each.condition.gone]
    return sorted(held, key=lambda each: each.player_id != viewer.member.pk)


def _seen(viewer: Viewer, store: Store) -> Any:
    return store.goods if viewer.is_rm else without_secrets(viewer.campaign, store.goods)


def _own(viewer: Viewer) -> list[Character]:
    if not (held := customers(viewer)):
        raise PermissionDenied("The stash is for those who play one of the party.")
    return held


def _give(
    request: HttpRequest,
    viewer: Viewer,
    giver: stash.Holder,
    has: Any,
    takers: list[stash.Holder],
    title: str,
    submit: str,
) -> HttpResponse:
    """The query's `thing` or, with none, coins."""
    trade, place = trade_or_404(viewer), request.GET.get("thing", "")
    if place and place not in belongings.lots(has):
        raise Refusal("That is no longer there. Someone may have taken it first.")
    lot = belongings.lots(has).get(place)
    form = GivingForm(trade, lot, takers, data=posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            stash.give(action, giver, data["to"], place, data.get("number") or 1, form.coins)
            return done(request, viewer)
    lead = lot.thing.description if lot else f"In the purse: {trade.spelled(trade.coins(has))}."
    return dialog(
        request, viewer, form, f"{title} {lot.name if lot else 'coins'}", submit, lead=lead
    )
