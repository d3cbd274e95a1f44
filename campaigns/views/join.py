from django import forms
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.forms import SignUpForm
from accounts.models import User
from accounts.sessions import sign_in
from campaigns import membership
from campaigns.models import Campaign
from common.forms import Form, form_page, posted, refusals_on
from rules.words import listed

NEW = "new"


@login_not_required
@never_cache
@form_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invitation=token, archived=False).first()
    if campaign is None:
        return render(request, "campaigns/invitation_gone.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    if user and campaign.members.present().filter(user=user).exists():
        return redirect(campaign)

    form = Form(posted(request)) if user else SignUpForm(posted(request))
    if seats := _seats(campaign):
        form.fields["seat"] = forms.ChoiceField(
            label="Which is your seat?",
            choices={**seats, NEW: "None of these: I am new"},
            widget=forms.RadioSelect({"class": "options"}),
            error_messages={"invalid_choice": membership.SEAT_TAKEN},
        )
        form.order_fields(["seat"])
    if form.is_valid():
        with refusals_on(form):
            with transaction.atomic():
                joiner = form.save() if isinstance(form, SignUpForm) else user
                assert joiner is not None
                if (seat := form.cleaned_data.get("seat", NEW)) == NEW:
                    membership.join(campaign, joiner)
                else:
                    membership.claim(campaign, joiner, seat)
            if user is None:
                sign_in(request, joiner)
            return redirect(campaign)
    rms = campaign.members.present().filter(is_rm=True, user__isnull=False)
    context = {"form": form, "invited_to": campaign, "rms": [member.name for member in rms]}
    return render(request, "campaigns/join.html", context)


def _seats(campaign: Campaign) -> dict[str, str]:
    seats = {}
    for member in campaign.members.unclaimed():
        played = member.characters.existing().values_list("name", flat=True)
        seats[member.key] = f"{member.name}, who plays {listed(played)}" if played else member.name
    return seats
