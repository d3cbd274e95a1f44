"""Buying, paying and being paid."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import posted, verb
from games.terrisi.forms import BuyingForm, PaymentForm
from games.terrisi.money import GainCoins, Pay, Reward
from play.access import playing
from play.views import party
from play.views.moves import odds_dialog


@member_view
def buy(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    build, title = partial(BuyingForm, viewer, character), f"{character.name} goes shopping"
    purse = character.sheet.purse
    return odds_dialog(request, viewer, build, title, "Buy", "buy.html", purse=purse)


@member_view
def pay(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    payees = [other for other in table.present(viewer) if other.key != character.key]
    form = PaymentForm(payees, data=posted(request))
    title, lead = f"{character.name}'s purse", f"It holds {character.sheet.purse.coins}."
    if form.is_valid():
        payee, gains = form.cleaned_data.pop("payee", ""), verb(request) == "gain"
        data = form.cleaned_data
        command = GainCoins(key, **data) if gains else Pay(key, payee=payee, **data)
        if submit(request, viewer, form, command):
            return done(request, viewer)
    return dialog(request, viewer, form, title, "Pay", "games/terrisi/pay.html", lead=lead)


@rm_view
def coins(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PaymentForm(data=posted(request))
    return party.hand_out(request, viewer, form, Reward, "Hand out coins", "Give each")
