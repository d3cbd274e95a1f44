"""The RM's dialogs for making an NPC, and for giving one to a player.

Their last choice is made with the button that sends the form, which saves a click.
"""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.game import CREATURE, GAMES, Shelves
from campaigns.responses import dialog, undoable
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import KeyField
from characters.npcs import MakeNpc
from common import pickers
from common.forms import Chips, Form, SubmitChips, posted
from play.access import present
from play.companions import GiveCompanion, givable
from play.table import TableState
from rules.fields import NAME_LENGTH

Groups = Mapping[str, Mapping[str, str]]


class NpcForm(Form):
    name = forms.CharField(
        max_length=NAME_LENGTH, widget=forms.TextInput({"autofocus": True, "autocomplete": "off"})
    )

    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(data)
        shelves = catalogue.shelves(viewer)
        ready = GAMES[viewer.campaign.game].creation.ready
        concepts = ready.names(shelves) if ready else {}
        groups = {
            "A ready character": {f"ready:{key}": name for key, name in concepts.items()},
            "A creature": _creatures(shelves),
        }
        self.fields["like"] = KeyField(
            label="Start from",
            choices=_filled(groups),
            widget=SubmitChips(),
            error_messages={"required": "Choose what to start from."},
        )

    @property
    def needs_button(self) -> bool:
        """A long list is searched, and its choices do not send the form."""
        return isinstance(self.fields["like"].widget, pickers.Picker)

    def command(self) -> MakeNpc:
        source, _, key = self.cleaned_data["like"].partition(":")
        return MakeNpc(self.cleaned_data["name"], source, key)


class CompanionForm(Form):
    def __init__(self, viewer: Viewer, data: Any, who: str) -> None:
        super().__init__(data, initial={"who": who})
        table = TableState.of(viewer.campaign)
        groups: dict[str, dict[str, str]] = {"In the fight": {}, "NPCs": {}, "Companions": {}}
        for each in givable(present(viewer)):
            usual = "In the fight" if table.is_fighting(each) else "NPCs"
            groups["Companions" if each.is_companion else usual][each.key] = each.name
        groups["From the catalogue"] = _creatures(catalogue.shelves(viewer, CREATURE))
        self.fields["who"] = KeyField(
            label="Who",
            choices=_filled(groups),
            widget=Chips(),
            error_messages={"required": "Choose an NPC or a creature."},
        )
        self.fields["name"] = forms.CharField(
            label="A new name, if you like",
            max_length=NAME_LENGTH,
            required=False,
            widget=forms.TextInput({"autocomplete": "off"}),
        )
        self.fields["player"] = forms.ChoiceField(
            label="Give to",
            choices={member.key: member.name for member in table.members if not member.is_rm},
            widget=SubmitChips(),
            help_text="They get its sheet, with its traits in words. "
            "They do not get its description, your notes on it or its past.",
            error_messages={"required": "Choose a player."},
        )

    def command(self) -> GiveCompanion:
        player, who, name = (self.cleaned_data[field] for field in ("player", "who", "name"))
        source, _, key = who.partition(":")
        if source == CREATURE:
            return GiveCompanion(player, creature=key, name=name)
        return GiveCompanion(player, who, name=name)


@rm_view
def new_npc(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = NpcForm(viewer, posted(request))
    if form.is_valid() and (result := submit(request, viewer, form, form.command())):
        return undoable(request, result, back=result.value.get_absolute_url())
    return dialog(request, viewer, form, "New NPC", "Make the NPC" if form.needs_button else "")


@rm_view
def companions(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = CompanionForm(viewer, posted(request), request.GET.get("who", ""))
    if form.is_valid() and (result := submit(request, viewer, form, form.command())):
        return undoable(request, result, back=result.value.get_absolute_url())
    table = TableState.of(viewer.campaign)
    names = {member.pk: member.name for member in table.members}
    held = [(each, names.get(each.player_id or 0)) for each in table.companions]
    alone = all(member.is_rm for member in table.members)
    return dialog(
        request, viewer, form, "Companions", template="play/companions.html", held=held, alone=alone
    )


def _creatures(shelves: Shelves) -> dict[str, str]:
    return {f"{CREATURE}:{key}": each.name for key, each in shelves[CREATURE].items()}


def _filled(groups: Groups) -> Groups:
    return {title: names for title, names in groups.items() if names}
