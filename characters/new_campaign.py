"""Starting a campaign: its form, its page, and its first rows."""

from typing import Any

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from msgspec import structs

from accounts.models import User
from accounts.sessions import SignedInRequest
from campaigns.game import GAMES, systems
from campaigns.models import Campaign, Member
from characters import catalogue
from common.forms import Form, form_page, posted


class CampaignForm(Form):
    name = Campaign._meta.get_field("name").formfield(label="Campaign name")
    game = forms.ChoiceField(
        choices=lambda: {slug: f"{each.name}: {each.blurb}" for slug, each in systems().items()},
        initial=lambda: next(iter(GAMES)),
        widget=forms.RadioSelect(attrs={"class": "options"}),
    )


@form_page
def create(request: SignedInRequest) -> HttpResponse:
    form = CampaignForm(posted(request))
    if form.is_valid():
        return redirect(found_campaign(request.user, **form.cleaned_data).campaign)
    return render(request, "campaigns/new.html", {"form": form})


@transaction.atomic
def found_campaign(rm: User, name: str, game: str) -> Member:
    """Create a campaign with its starter catalogue, and return the RM's membership."""
    campaign = Campaign.objects.create(name=name, game=game, house_rules=_first_rules(game))
    catalogue.stock(campaign, GAMES[game].starter)
    return campaign.members.create(user=rm, name=rm.username, is_rm=True)


def _first_rules(game: str) -> dict[str, Any]:
    system = GAMES[game].system
    usual = system.house_rules()
    first = structs.asdict(system.presets.get(system.first_preset, usual))
    return {name: value for name, value in first.items() if value != getattr(usual, name)}
