"""Between adventures: training, and making a creature to match the party."""

from functools import partial

import msgspec
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.access import member_view, rm_view
from campaigns.game import CREATURE
from campaigns.responses import dialog
from campaigns.viewer import Viewer
from common.forms import Form, posted
from games.talishar.forms import TrainingForm
from games.talishar.training import MOST_DAYS_MISSED, BeginTraining, MissTraining
from play.access import playing
from play.forms import NumberField
from play.views.moves import command_dialog, odds_dialog
from rules.belongings import MAX_COINS
from rules.refusal import Refusal
from rules.talishar import creation, training
from rules.talishar.items import MAX_LEVEL
from rules.talishar.power_level import party_level


@member_view
def train(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    build, title = partial(TrainingForm, viewer, character), f"{character.name} trains"
    return odds_dialog(request, viewer, build, title, "Ask to train", "train.html")


@member_view
def course(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The RM prices a course that has been asked for, or marks days missed from one under way."""
    _, character = playing(viewer, key)
    if (enrolled := character.sheet.course) is None:
        raise Refusal(f"{character.name} is not in training.")
    form, begun = Form(posted(request)), enrolled.ends is not None
    if viewer.is_rm and begun:
        form.fields["days"] = forms.IntegerField(
            label="Days missed, from today", min_value=1, max_value=MOST_DAYS_MISSED, initial=1
        )
    elif viewer.is_rm:
        form.fields["price"] = NumberField("Price in coins", 0, MAX_COINS)
    kind = MissTraining if begun else BeginTraining
    return command_dialog(
        request,
        viewer,
        form,
        lambda: kind(key, **form.cleaned_data),
        f"{character.name}: {enrolled.name} to level {enrolled.level}",
        ("Mark as missed" if begun else "Begin training") if viewer.is_rm else "",
        "games/talishar/course.html",
        character=character,
        course=enrolled,
        restart_at=training.restart_at(enrolled.level),
    )


@rm_view
def creature(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Leads to the catalogue's own form, filled in as the rulebook advises."""
    campaign = viewer.campaign
    level = party_level(campaign.house, [c.sheet for c in campaign.characters.party()])
    form = Form(posted(request))
    form.fields["name"] = forms.CharField(
        max_length=60, widget=forms.TextInput({"autofocus": True})
    )
    form.fields["power"] = forms.IntegerField(
        label="Power level", min_value=0, max_value=MAX_LEVEL, initial=level.power if level else 1
    )
    form.fields["attributes"] = forms.IntegerField(
        min_value=1, max_value=MAX_LEVEL, initial=level.attributes if level else 10
    )
    if form.is_valid():
        values = msgspec.to_builtins(creation.creature_at(**form.cleaned_data))
        return redirect(reverse("item-new", args=[campaign.pk, CREATURE], query=values))
    lead = "These numbers match the party's. You can change any detail on the next form."
    return dialog(request, viewer, form, "A creature to measure", "Next", lead=lead, grid=True)
