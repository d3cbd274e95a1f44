from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters

from accounts.links import absolute
from campaigns.access import rm_view
from campaigns.command_views import send, submit
from campaigns.responses import go, page
from campaigns.viewer import Viewer
from common.forms import posted, removing
from notices.forms import WebhookForm
from notices.models import Webhook
from notices.webhooks import RemoveWebhook, SetWebhook, TryWebhook


@sensitive_post_parameters()
@rm_view
def manage(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    webhook = Webhook.objects.filter(campaign=viewer.campaign).first()
    here, link = reverse("discord", args=[viewer.campaign.pk]), absolute(request, "/")
    connected = bool(webhook and not webhook.is_stopped)
    form = WebhookForm(posted(request), webhook.topics if webhook else None, connected=connected)
    if removing(request):
        send(request, viewer, RemoveWebhook())
        return go(request, here)
    if form.is_valid():
        command = SetWebhook(str(link), **form.cleaned_data)
        if submit(request, viewer, form, command):
            messages.success(request, "Saved.")
            return redirect(here)
    context = {"form": form, "webhook": webhook, "link": link, "sending": settings.SEND_NOTICES}
    return page(request, viewer, "notices/discord.html", **context)


@rm_view
def test(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A POST queues a test post. The page then polls for its result."""
    if request.method == "POST":
        send(request, viewer, TryWebhook())
    webhook = Webhook.objects.filter(campaign=viewer.campaign).first()
    return page(request, viewer, "notices/status.html", destination=webhook, url=request.path)
