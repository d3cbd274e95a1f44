"""Dialogs that several games have. A game's own view calls one, and passes in its action."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns import command_views
from campaigns.access import acting
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from common.forms import Form, posted, submitted
from play.access import keys_of, playing
from play.forms import AimForm, party_field
from play.table import TableState
from play.trade.stash import HandOutCoins
from play.views.moves import attack_form
from rules.refusal import Refusal

AimT = TypeVar("AimT", bound=AimForm)
ForSeveral = Callable[[Action, Sequence[Character]], Entry]


def attack(
    request: HttpRequest,
    viewer: Viewer,
    key: str,
    form_class: Callable[..., AimT],
    act: Callable[[Action, AimT], Entry],
    odds: Callable[[AimT], dict[str, Any]],
) -> HttpResponse:
    """It opens on the last weapon and the first foe. `odds` is context for the game's template."""
    form = attack_form(request, viewer, key, form_class)
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            act(action, form)
            return done(request, viewer)
    title, template = f"{form.character.name} attacks", f"games/{viewer.campaign.game}/strike.html"
    context = {} if form.has_field_errors() else odds(form)
    return dialog(request, viewer, form, title, "Attack", template, previews=True, **context)


def decide(
    request: HttpRequest,
    viewer: Viewer,
    key: str,
    rulings: Mapping[str, Callable[[Action, Character], Entry]],
) -> HttpResponse:
    """A ruling on one character that takes one click. The button pressed names it."""
    _, character = playing(viewer, key)
    if (act := rulings.get(request.POST.get("ruling", ""))) is None:
        raise Refusal(f"Choose a ruling: {', '.join(rulings)}.")
    with acting(request, viewer) as action:
        act(action, character)
    return done(request, viewer)


def rest(
    request: HttpRequest,
    viewer: Viewer,
    form: Form,
    act: ForSeveral,
    lead: str = "Eight hours pass for everyone.",
    template: str = "play/rest.html",
) -> HttpResponse:
    """`form` has the game's own fields, which `act` may read."""
    table = TableState.of(viewer.campaign)
    form.fields["who"] = party_field(table, "Who rests", table.present(viewer))
    form.order_fields(["who"])
    if form.is_valid():
        with acting(request, viewer, form) as action:
            act(action, form.cleaned_data["who"])
            return done(request, viewer)
    return dialog(request, viewer, form, "Rest", "Rest", template, lead=lead)


def hand_out(
    request: HttpRequest, viewer: Viewer, form: Form, act: ForSeveral, title: str, submit: str
) -> HttpResponse:
    """Something for some of the party. `form` says what, and `act` may read it."""
    form.fields["who"] = party_field(TableState.of(viewer.campaign), "To")
    if form.is_valid():
        with acting(request, viewer, form) as action:
            act(action, form.cleaned_data["who"])
            return done(request, viewer)
    return dialog(request, viewer, form, title, submit)


def coins(request: HttpRequest, viewer: Viewer, most: int) -> HttpResponse:
    form = Form(posted(request))
    form.fields["coins"] = forms.IntegerField(
        min_value=-most,
        max_value=most,
        help_text="Below 0, they pay.",
        widget=forms.NumberInput({"autofocus": True}),
    )
    form.fields["split"] = forms.BooleanField(label="Split it between them", required=False)
    form.fields["who"] = party_field(TableState.of(viewer.campaign), "To")
    if form.is_valid():
        data = form.cleaned_data
        command = HandOutCoins(keys_of(data["who"]), data["coins"], data["split"])
        if command_views.submit(request, viewer, form, command):
            return done(request, viewer)
    return dialog(request, viewer, form, "Hand out coins", "Hand out")


def award_xp(
    request: HttpRequest,
    viewer: Viewer,
    most: int,
    act: Callable[[Action, Sequence[Character], int, str], Entry],
    *,
    needs_reason: bool = False,
) -> HttpResponse:
    form = Form(posted(request))
    form.fields["amount"] = forms.IntegerField(
        label="XP each", min_value=1, max_value=most, widget=forms.NumberInput({"autofocus": True})
    )
    form.fields["reason"] = forms.CharField(
        max_length=150,
        required=needs_reason,
        help_text="It goes into each XP log.",
        error_messages={"required": "Give a reason for the award."},
    )

    def award(action: Action, who: Sequence[Character]) -> Entry:
        return act(action, who, form.cleaned_data["amount"], form.cleaned_data["reason"])

    return hand_out(request, viewer, form, award, "Award XP", "Award")
