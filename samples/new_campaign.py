"""Starting a campaign: its form, and what it starts with."""

from django import forms
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from accounts.sessions import SignedInRequest
from campaigns.commands import execute
from campaigns.game import GAMES, systems
from campaigns.models import Campaign
from campaigns.viewer import Viewer
from common.forms import Form, form_page, posted, refusals_on
from common.heavy import jobs, queues
from journal.pages import PinPage
from samples.adventure import adventure
from samples.founding import found_campaign
from transfer.packs import importing
from transfer.packs.kinds.pages import Pages

ESSENTIALS, STARTER, ADVENTURE = "essentials", "starter", "adventure"
STARTS = {
    ESSENTIALS: "Only what the rules need, for a world that is all your own",
    STARTER: "The starter set of skills, gear and creatures, to use or change",
    ADVENTURE: "The starter set and the sample adventure, ready to run with your players",
}


class CampaignForm(Form):
    name = Campaign._meta.get_field("name").formfield(label="Campaign name")
    game = forms.ChoiceField(
        choices=lambda: {slug: f"{each.name}: {each.blurb}" for slug, each in systems().items()},
        initial=lambda: next(iter(GAMES)),
        widget=forms.RadioSelect(attrs={"class": "options"}),
    )
    start = forms.ChoiceField(
        label="It starts with",
        choices=STARTS,
        initial=STARTER,
        required=False,
        widget=forms.RadioSelect(attrs={"class": "options"}),
    )

    def clean(self) -> None:
        game = GAMES.get(self.cleaned_data.get("game", ""))
        if game and self.cleaned_data.get("start") == ADVENTURE and not game.sample.fights:
            self.add_error("start", f"{game.system.name} has no sample adventure.")


@form_page
def create(request: SignedInRequest) -> HttpResponse:
    form = CampaignForm(posted(request))
    if form.is_valid():
        name, game, start = (form.cleaned_data[each] for each in ("name", "game", "start"))
        if start != ADVENTURE:
            seat = found_campaign(request.user, name, game, only_essentials=start == ESSENTIALS)
            return redirect(seat.campaign)
        with refusals_on(form):
            made = jobs.run_with_django(queues.FILES, _with_adventure, request.user.pk, name, game)
            return redirect(made)
    return render(request, "campaigns/new.html", {"form": form})


@transaction.atomic
def _with_adventure(user_id: int, name: str, game: str) -> str:
    """Painting its maps is heavy work. Returns the address of its first page."""
    seat = found_campaign(User.objects.get(pk=user_id), name, game)
    pack = adventure(Viewer(seat))
    importing.import_pack(seat.pk, pack, {})
    first = seat.campaign.pages.get(key=pack.pieces[Pages.slug][0].key)
    execute(Viewer(seat), PinPage(first.key))
    return first.get_absolute_url()
