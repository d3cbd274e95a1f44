from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from accounts.forms import SignUpForm
from accounts.models import User
from accounts.signin import sign_in
from campaigns import membership
from campaigns.forms import Form, posted
from campaigns.models import Campaign
from rules.refusal import Refusal


@login_not_required
@never_cache
def join(request: HttpRequest, token: str) -> HttpResponse:
    campaign = Campaign.objects.filter(invitation=token, archived=False).first()
    if campaign is None:
        return render(request, "campaigns/invitation_gone.html", status=404)
    user = request.user if isinstance(request.user, User) else None
    if user and campaign.members.present().filter(user=user).exists():
        return redirect(campaign)

    form = Form(posted(request)) if user else SignUpForm(posted(request))
    if form.is_valid():
        try:
            with transaction.atomic():
                joiner = form.save() if isinstance(form, SignUpForm) else user
                assert joiner is not None
                membership.join(campaign, joiner)
        except Refusal as refusal:
            form.add_error(None, str(refusal))
        else:
            if user is None:
                sign_in(request, joiner)
            return redirect(campaign)
    context = {
        "form": form,
        "invited_to": campaign,
        "rms": [member.name for member in campaign.members.present().filter(is_rm=True)],
    }
    return render(request, "campaigns/join.html", context)
