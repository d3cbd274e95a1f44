from datetime import timedelta

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.responses import dialog, done, page
from campaigns.viewer import Viewer
from common.forms import posted
from journal import markup
from journal.links import Links
from nights import actions, recaps, story
from nights.actions import CatchUp, EndNight
from nights.forms import EndForm, RecapForm
from nights.models import Night
from nights.templatetags.nights import night_tools
from nights.views.planning import ahead

PER_PAGE = 25
EXCERPT = 220
FRESH = timedelta(minutes=2)


@member_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    every = viewer.campaign.nights
    listed = Paginator(every.begun().with_clocks().reverse(), PER_PAGE).get_page(
        request.GET.get("page")
    )
    return page(
        request,
        viewer,
        "nights/index.html",
        **ahead(request, viewer),
        undoable=_just_done(viewer),
        listed=listed,
        rows=[
            (night, markup.opening(recaps.as_read_by(viewer, night), EXCERPT)) for night in listed
        ],
        missed=set(every.missed_by(viewer.member).values_list("key", flat=True)),
    )


@member_view
@require_safe
def read(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    night = _begun(viewer, key)
    return page(
        request,
        viewer,
        "nights/night.html",
        night=night,
        recap=markup.render(recaps.as_read_by(viewer, night), Links(viewer, night.key)),
        personal=None if viewer.is_rm else recaps.personal(viewer, night),
        missed=Night.objects.missed_by(viewer.member).filter(pk=night.pk).exists(),
    )


@member_view
@require_POST
def catch_up(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    send(request, viewer, CatchUp(key))
    return redirect(Night.objects.missed_by(viewer.member).first() or viewer.campaign)


@rm_view
@require_safe
def tools(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return render(request, "nights/tools.html", night_tools(viewer))


@rm_view
def end(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    night, initial = _begun(viewer, key), {}
    if request.method != "POST":
        # A night whose end was undone keeps what was written then.
        recap = night.recap or story.draft(night)
        initial = {"title": night.title, "recap": recap, "present": actions.who_acted(night)}
    form = EndForm(viewer, posted(request), initial)
    if form.is_valid() and submit(request, viewer, form, EndNight(key, **form.cleaned_data)):
        return done(request, viewer)
    lead = "The recap is drafted from the public log. Add the story, and change what you like."
    return dialog(request, viewer, form, f"End night {night.number}", "End the night", lead=lead)


@rm_view
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    night = get_object_or_404(viewer.campaign.nights.exclude(ended=None), key=key)
    form = RecapForm(posted(request), initial=actions.as_edited(viewer, night))
    if form.is_valid() and submit(request, viewer, form, form.command(key)):
        return done(request, viewer, back=night.get_absolute_url())
    return dialog(request, viewer, form, f"Night {night.number}", "Save")


def _begun(viewer: Viewer, key: str) -> Night:
    return get_object_or_404(viewer.campaign.nights.begun().with_clocks(), key=key)


def _just_done(viewer: Viewer) -> Entry | None:
    """The RM's change of a moment ago, so that this page can offer to undo it."""
    since = timezone.now() - FRESH
    own = viewer.member.entries.filter(number=viewer.campaign.length, at__gt=since)
    return own.filter(kind=EntryKind.NIGHT, undoable=True).first() if viewer.is_rm else None
