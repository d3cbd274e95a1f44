from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from accounts.links import absolute
from campaigns.access import acting, rm_view
from campaigns.responses import go, page
from campaigns.viewer import Viewer
from common.forms import posted, removing
from notices import discord
from notices.forms import WebhookForm
from notices.models import Webhook
from rules.refusal import Refusal


@sensitive_post_parameters()
@rm_view
def manage(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    webhook = Webhook.objects.filter(campaign=viewer.campaign).first()
    here, link = reverse("discord", args=[viewer.campaign.pk]), absolute(request, "/")
    connected = bool(webhook and not webhook.is_stopped)
    form = WebhookForm(posted(request), webhook.topics if webhook else None, connected=connected)
    if removing(request):
        if webhook:
            with acting(request, viewer, even_archived=True) as action:
                discord.disconnect(action, webhook)
        return go(request, here)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            address, topics = form.cleaned_data["address"], form.cleaned_data["topics"]
            if not settings.SEND_NOTICES:
                raise Refusal("This site’s host has switched notices off.")
            if address:
                discord.connect(action, address, link, topics)
            elif webhook:
                discord.choose(action, webhook, topics)
            messages.success(request, "Saved.")
            return redirect(here)
    context = {"form": form, "webhook": webhook, "link": link, "sending": settings.SEND_NOTICES}
    return page(request, viewer, "notices/discord.html", **context)


@rm_view
def test(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A POST asks for one, and the page then watches for what comes of it."""
    own = Webhook.objects.filter(campaign=viewer.campaign)
    if request.method == "POST":
        own.exclude(address="").update(testing=True)
    return page(request, viewer, "notices/status.html", destination=own.first(), url=request.path)
