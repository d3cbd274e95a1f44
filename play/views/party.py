"""The RM's dialogs for several characters at once: rest, coins and XP.

Each adds the field `who` to a game's form, and calls `command_type` with the form's fields by name.
"""

from collections.abc import Callable, Mapping
from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import rm_view
from campaigns.commands import Command
from campaigns.viewer import Viewer
from characters.forms import CharactersField, KeyField, one_picker
from common.forms import Form, posted
from play.access import present
from play.forms import living, party_field
from play.moves import REASON_LENGTH
from play.table import TableState
from play.trade.stash import HandOutCoins
from play.views.moves import command_dialog
from rules.belongings import MAX_COINS

CommandType = Callable[..., Command]


def rest(
    request: HttpRequest,
    viewer: Viewer,
    form: Form,
    command_type: CommandType,
    lead: str = "Eight hours pass for everyone.",
    template: str = "play/rest.html",
) -> HttpResponse:
    resting = living(TableState.of(viewer.campaign).party_and_companions)
    form.fields["who"] = CharactersField(present(viewer), label="Who rests", initial=resting)
    form.order_fields(["who"])
    command = partial(_command, form, command_type)
    return command_dialog(request, viewer, form, command, "Rest", "Rest", template, lead=lead)


def hand_out(
    request: HttpRequest,
    viewer: Viewer,
    form: Form,
    command_type: CommandType,
    title: str,
    label: str,
) -> HttpResponse:
    form.fields["who"] = party_field(TableState.of(viewer.campaign), "To")
    command = partial(_command, form, command_type)
    return command_dialog(request, viewer, form, command, title, label)


@rm_view
def coins(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    form.fields["coins"] = forms.IntegerField(
        min_value=-MAX_COINS,
        max_value=MAX_COINS,
        help_text="Below 0, they pay.",
        widget=forms.NumberInput({"autofocus": True}),
    )
    form.fields["split"] = forms.BooleanField(label="Split it between them", required=False)
    return hand_out(request, viewer, form, HandOutCoins, "Hand out coins", "Hand out")


def award_xp(
    request: HttpRequest,
    viewer: Viewer,
    most: int,
    command_type: CommandType,
    *,
    needs_reason: bool = False,
    tracks: Mapping[str, str] | None = None,
) -> HttpResponse:
    """A game that keeps XP in several `tracks` gives their names, and the RM picks one."""
    form = Form(posted(request))
    form.fields["amount"] = forms.IntegerField(
        label="XP each", min_value=1, max_value=most, widget=forms.NumberInput({"autofocus": True})
    )
    if tracks:
        form.fields["track"] = KeyField(
            label="In",
            choices=tracks,
            widget=one_picker(tracks),
            error_messages={"required": "Choose what the XP goes to."},
        )
    form.fields["reason"] = forms.CharField(
        max_length=REASON_LENGTH,
        required=needs_reason,
        help_text="It goes into each XP log.",
        error_messages={"required": "Give a reason for the award."},
    )
    return hand_out(request, viewer, form, command_type, "Award XP", "Award")


def _command(form: Form, command_type: CommandType) -> Command:
    return command_type(**form.cleaned_data)
