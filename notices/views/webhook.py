from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.debug import sensitive_post_parameters

from accounts.links import absolute
from campaigns.access import rm_view
from campaigns.command_views import send, submit
from campaigns.responses import done, go, page
from campaigns.viewer import Viewer
from common.forms import posted, removing
from notices.forms import WebhookForm
from notices.models import Webhook
from notices.webhooks import RemoveWebhook, SetWebhook, TryWebhook


@sensitive_post_parameters()
@rm_view
def manage(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    webhook = Webhook.objects.filter(campaign=viewer.campaign).first()
    link = absolute(request, "/")
    form = WebhookForm(posted(request), webhook)
    if removing(request):
        send(request, viewer, RemoveWebhook())
        return go(request, request.path)
    if form.is_valid():
        command = SetWebhook(str(link), **form.cleaned_data)
        if submit(request, viewer, form, command):
            return done(request, viewer, "Saved.", request.path)
    context = {"form": form, "webhook": webhook, "link": link, "sending": settings.SEND_NOTICES}
    return page(request, viewer, "notices/discord.html", **context)


@rm_view
def test(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A POST queues a test post. The page then polls for its result."""
    if request.method == "POST":
        send(request, viewer, TryWebhook())
    webhook = Webhook.objects.filter(campaign=viewer.campaign).first()
    return page(request, viewer, "notices/status.html", destination=webhook, url=request.path)
