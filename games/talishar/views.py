"""Talishar's dialogs: checks, powers, rest, XP, training and a matched creature."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from campaigns.access import member_view, rm_view
from campaigns.command_views import sent_as_it_is
from campaigns.game import CREATURE
from campaigns.responses import dialog
from campaigns.viewer import Viewer
from characters.editor.session import query_for
from common.forms import Form, posted, verb
from games.talishar.checks import MakeCheck
from games.talishar.combat import castings
from games.talishar.experience import AwardXP, tracks_of
from games.talishar.forms import AttackForm, CheckForm, PowerForm, TrainingForm
from games.talishar.training import MOST_DAYS_MISSED, BeginTraining, MissTraining
from games.talishar.wounds import LONGEST_INTERRUPTED, Rest
from play.access import aiming_with, playing
from play.forms import NumberField
from play.table import TableState
from play.views import party
from play.views.log import rolled
from play.views.moves import attack, command_dialog, odds_dialog
from rules.belongings import MAX_COINS
from rules.refusal import Refusal
from rules.talishar import arms, creation, training
from rules.talishar.experience import MAX_AWARD
from rules.talishar.items import MAX_LEVEL
from rules.talishar.power_level import party_level


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    if sent := sent_as_it_is(request, viewer, MakeCheck, key):
        return rolled(request, viewer, sent.value)
    _, character = playing(viewer, key)
    build, title = partial(CheckForm, viewer, character), f"{character.name} rolls"
    return odds_dialog(request, viewer, build, title, "Roll", "check.html", grid=True)


@member_view
def power(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = aiming_with(viewer, key)
    sheet, fighting = character.sheet, table.is_fighting(character)
    if fighting and request.GET.get("action") in {blow.action for blow in arms.attacks(sheet)}:
        return attack(request, viewer, key, AttackForm)
    if not (usable := castings(sheet, fighting=fighting)):
        raise Refusal(f"{character.name} has no such power.")
    usual = request.GET.get("action", usable[0].action)
    build = partial(PowerForm, viewer, character, usable, usual=usual, fighting=fighting)
    title = f"{character.name} uses a power"
    return odds_dialog(request, viewer, build, title, "Use it", "strike.html")


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    form.folded, form.fold_label = ("interrupted",), "It is interrupted"
    form.fields["interrupted"] = forms.IntegerField(
        label="After this many hours", min_value=1, max_value=LONGEST_INTERRUPTED, required=False
    )
    command = partial(Rest, until_healed=verb(request) == "until healed")
    lead = "Eight hours pass for everyone, and each lowered attribute rolls."
    return party.rest(request, viewer, form, command, lead, "games/talishar/rest.html")


@rm_view
def award(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    tracks = tracks_of(TableState.of(viewer.campaign).party_and_companions)
    return party.award_xp(request, viewer, MAX_AWARD, AwardXP, tracks=tracks)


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
        values = query_for(creation.creature_at(**form.cleaned_data))
        return redirect(reverse("item-new", args=[campaign.pk, CREATURE], query=values))
    lead = "These numbers match the party's. You can change any detail on the next form."
    return dialog(request, viewer, form, "A creature to measure", "Next", lead=lead, grid=True)
