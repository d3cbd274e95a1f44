"""Buying, paying and being paid."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import acting, member_view, rm_view
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from common.forms import posted, previewed, submitted, verb
from games.terrisi import actions
from games.terrisi.forms import BuyingForm, PaymentForm
from play.access import playing
from play.views import acts
from rules.refusal import Refusal
from rules.terrisi import money


@member_view
def buy(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form, actor = (
        previewed(request, partial(BuyingForm, viewer, character.sheet)),
        table.actor(character),
    )
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            actions.buy(action, character, *form.purchase)
            return done(request, viewer)
    context: dict[str, Any] = {"purse": actor.sheet.purse}
    if not form.errors:
        try:
            context["after"] = money.buy(actor, *form.purchase).latest(actor).sheet.purse
        except Refusal as refusal:
            context["reason"] = str(refusal)
    title, template = f"{character.name} goes shopping", "games/terrisi/buy.html"
    return dialog(request, viewer, form, title, "Buy", template, previews=True, **context)


@member_view
def pay(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    payees = [other for other in table.present(viewer) if other.key != character.key]
    form, actor = PaymentForm(payees, data=posted(request)), table.actor(character)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            reason, payee = form.cleaned_data["reason"], form.cleaned_data.get("payee")
            if verb(request) == "gain":
                actions.gain(action, character, form.coins, reason)
            elif payee:
                actions.pay(action, character, payee, form.coins, reason)
            else:
                actions.spend(action, character, form.coins, reason)
            return done(request, viewer)
    title, lead = f"{character.name}'s purse", f"It holds {actor.sheet.purse.coins}."
    return dialog(request, viewer, form, title, "Pay", "games/terrisi/pay.html", lead=lead)


@rm_view
def coins(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PaymentForm(data=posted(request))

    def reward(action: Action, who: Sequence[Character]) -> Entry:
        return actions.reward(action, who, form.coins, form.cleaned_data["reason"])

    return acts.hand_out(request, viewer, form, reward, "Hand out coins", "Give each")
