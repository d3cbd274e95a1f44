from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from calendars import editing, happenings
from calendars import timeline as milestones
from calendars.forms import CalendarForm, GoToForm, PlainDaysForm
from calendars.months import MonthGrid
from campaigns import responses
from campaigns.access import member_view, reads_when, rm_view
from campaigns.calendar import SetCalendar
from campaigns.command_views import submit
from campaigns.viewer import Viewer
from common.forms import verb
from rules.calendars.almanac import almanac_of
from rules.calendars.presets import EARTH, LANTERN_YEARS
from rules.clock import LONGEST_WAIT, day_of

PER_PAGE = 25
PRESETS = {
    "plain": ("Plain days", None),
    "earth": ("Earth’s", EARTH),
    "invented": ("The Lantern Years", LANTERN_YEARS),
}


@member_view
@require_safe
def month(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """A page of its own, or a dialog over the table."""
    campaign, form = viewer.campaign, GoToForm(viewer.campaign, request.GET)
    almanac, day, today = campaign.almanac, form.chosen(), day_of(campaign.clock)
    in_dialog = "HX-Request" in request.headers
    return responses.page(
        request,
        viewer,
        "calendars/month.html#dialog" if in_dialog else "calendars/month.html",
        form=form,
        in_dialog=in_dialog,
        grid=MonthGrid(almanac, day, happenings.by_day(viewer, almanac.month_of(day))),
        today=today,
        is_in_reach=today <= day <= day_of(campaign.clock + LONGEST_WAIT),
    )


@member_view
@require_safe
def pick(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The month under a date's field."""
    campaign = viewer.campaign
    grid = MonthGrid(campaign.almanac, GoToForm(campaign, request.GET).chosen())
    return render(
        request, "calendars/parts.html#picker", {"grid": grid, "today": day_of(campaign.clock)}
    )


@member_view
@require_safe
def timeline(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    listed = Paginator(milestones.in_order(viewer), PER_PAGE).get_page(request.GET.get("page"))
    rows, today = milestones.described(viewer, listed), day_of(viewer.campaign.clock)
    return responses.page(
        request, viewer, "calendars/timeline.html", listed=listed, rows=rows, today=today
    )


def _only_redraws(request: HttpRequest) -> bool:
    """Every button of the editor has a verb, except Save."""
    return bool(verb(request))


@reads_when(_only_redraws)
@rm_view
def edit(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, today = viewer.campaign, day_of(viewer.campaign.clock)
    chosen = request.GET.get("from", "" if campaign.calendar else "plain")
    if request.method == "POST":
        data, focus = editing.after_step(request.POST.dict(), verb(request))
    else:
        own = None if campaign.almanac.is_plain else campaign.almanac.calendar
        calendar = PRESETS[chosen][1] if chosen in PRESETS else own
        data, focus = editing.data_of(calendar) | {"seen": campaign.almanac.stamp}, ""
    form = (CalendarForm if "months" in data else PlainDaysForm)(campaign, data)
    context = {"form": form, "focus": focus, "today": today}
    if form.is_valid():
        shown = GoToForm(campaign, {"day": data.get("shown")}).chosen()
        almanac = almanac_of(form.calendar)
        context |= {"grid": MonthGrid(almanac, shown), "today_name": almanac.full_name(today)}
    is_htmx = "HX-Request" in request.headers
    if _only_redraws(request) and is_htmx:
        return render(request, "calendars/edit.html#workbench", context)
    if request.method == "POST" and not _only_redraws(request):
        form.insist_unchanged()
        if form.is_valid() and (done := submit(request, viewer, form, SetCalendar(form.calendar))):
            responses.offer_undo(request, done, "The calendar is saved.")
            return responses.go(request, reverse("game-calendar", args=[campaign.pk]))
    template = "calendars/edit.html#form" if is_htmx else "calendars/edit.html"
    return responses.page(request, viewer, template, presets=PRESETS, chosen=chosen, **context)
