from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from accounts.models import User
from characters.forms import CampaignForm
from characters.new_campaign import found_campaign
from common.forms import form_page, posted


@form_page
def create(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    form = CampaignForm(posted(request))
    if form.is_valid():
        return redirect(found_campaign(request.user, **form.cleaned_data).campaign)
    return render(request, "campaigns/new.html", {"form": form})
