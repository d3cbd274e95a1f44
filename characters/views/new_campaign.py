from django.http import HttpResponse
from django.shortcuts import redirect, render

from accounts.sessions import SignedInRequest
from characters.forms import CampaignForm
from characters.new_campaign import found_campaign
from common.forms import form_page, posted


@form_page
def create(request: SignedInRequest) -> HttpResponse:
    form = CampaignForm(posted(request))
    if form.is_valid():
        return redirect(found_campaign(request.user, **form.cleaned_data).campaign)
    return render(request, "campaigns/new.html", {"form": form})
