"""The RM's dialog of reminders."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns import responses
from campaigns.access import rm_view
from campaigns.command_views import send, submit
from campaigns.viewer import Viewer
from common.forms import posted
from journal.forms import ReminderForm
from journal.models import Page, Reminder
from journal.reminders import SetReminder, StrikeReminder

STRUCK_LISTED = 5


@rm_view
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, asked = viewer.campaign, request.GET.get("page", "")
    pages = Page.objects.visible_to(viewer).listed()
    page = pages.filter(key=asked).first() if asked.isalnum() else None
    form = ReminderForm(campaign, posted(request), day=request.GET.get("day", ""))
    date = campaign.almanac.date
    if form.is_valid():
        text, due = form.cleaned_data["text"], form.cleaned_data["due"]
        if submit(request, viewer, form, SetReminder(text, due, page.key if page else "")):
            return responses.done(request, viewer, f"You will be reminded on {date(due)}.")
    reminders = campaign.reminders.filter(void=False)
    struck = reminders.filter(status=Reminder.Status.DONE)
    return responses.dialog(
        request,
        viewer,
        form,
        "Reminders",
        "Set it",
        template="journal/reminders.html",
        grid=True,
        lead=f"It is {date(campaign.clock)}."
        + (f" The reminder will lead to “{page}”." if page else ""),
        coming=reminders.exclude(status=Reminder.Status.DONE),
        struck=[
            *struck.filter(due__gt=campaign.clock),
            *struck.filter(due__lte=campaign.clock).reverse()[:STRUCK_LISTED],
        ],
    )


@rm_view
@require_POST
def strike(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    send(request, viewer, StrikeReminder(key, "back" in request.POST))
    listing = reverse("reminders", args=[viewer.campaign.pk])
    if "listed" in request.POST:
        return redirect(listing)
    return responses.done(request, viewer, back=listing)
