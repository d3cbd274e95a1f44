"""Dates, polls and answers."""

from datetime import timedelta
from hashlib import sha256
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import dialog, done, page
from campaigns.viewer import Viewer
from common.forms import posted, removing
from common.time_zones import zone_of
from nights import planning, tallies
from nights.forms import DateForm, PollForm, on_whose_clock
from nights.models import Answer, Night
from nights.schedule import Schedule
from rules.refusal import Refusal

WEEK = timedelta(weeks=1)
SHOWN = 4
SET, SKIPPED, PROPOSED = Night.Standing.SET, Night.Standing.SKIPPED, Night.Standing.PROPOSED


def ahead(request: HttpRequest, viewer: Viewer) -> dict[str, Any]:
    """For the page of nights, and for the part of it that an answer redraws."""
    schedule, members = Schedule(viewer.campaign), list(viewer.campaign.members.present())
    nights = schedule.listed or list(filter(None, [schedule.next]))
    shown = nights if "all" in request.GET else nights[:SHOWN]
    series = [tallies.series(each, zone_of(request)) for each in schedule.series]
    return {
        "poll": tallies.poll(schedule.proposed, members, viewer.member),
        "coming": [tallies.tally(night, members, viewer.member) for night in shown],
        "more": len(nights) - len(shown),
        "series": series,
        "unusual": {key for each in series for key in each.unusual},
        "answers": Answer.choices,
        "version": _version(schedule),
    }


@member_view
@require_safe
def watch(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The page asks this while a poll is open, and is left alone until something changes."""
    if request.GET.get("version") == _version(Schedule(viewer.campaign)):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return page(request, viewer, "nights/ahead.html", **ahead(request, viewer))


@rm_view
def plan(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _date(request, viewer, Schedule(viewer.campaign).next, "The next game night")


@rm_view
def add(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return _date(request, viewer, None, "Set a date")


@rm_view
def move(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return _date(request, viewer, _night(viewer, key, SET), "Move this night")


@rm_view
@require_POST
def call_off(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    with acting(request, viewer) as action:
        night = _night(viewer, key, SET, PROPOSED)
        if night.standing == PROPOSED:
            planning.drop_time(action, night)
        else:
            planning.call_off(action, night)
    return _done(request, viewer)


@rm_view
@require_POST
def put_back(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    with acting(request, viewer) as action:
        planning.put_back(action, _night(viewer, key, SKIPPED))
    return _done(request, viewer)


@rm_view
@require_POST
def stop_repeating(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    with acting(request, viewer) as action:
        planning.stop_repeating(action, _night(viewer, key, SET, SKIPPED))
    return _done(request, viewer)


@rm_view
def propose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PollForm(posted(request), zone_of(request))
    if removing(request) or form.is_valid():
        with acting(request, viewer, form) as action:
            if removing(request):
                planning.drop_poll(action)
            else:
                planning.propose(action, form.times)
            return _done(request, viewer)
    return dialog(request, viewer, form, "Propose times", "Ask", lead=on_whose_clock(form.zone))


@rm_view
@require_POST
def choose(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    with acting(request, viewer) as action:
        planning.choose(action, _night(viewer, key, PROPOSED))
    return _done(request, viewer)


@member_view
@require_POST
def answer(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    night, given = _night(viewer, key, SET, PROPOSED), request.POST.get("answer", "")
    if given not in Answer.values:
        raise Refusal("Answer yes, if need be, or no.")
    if request.POST.get("to") not in (None, str(int(night.starts.timestamp()))):
        raise Refusal("That night has been moved. Reload the page, and answer for its new time.")
    with acting(request, viewer) as action:
        planning.answer(action, night, given)
    if getattr(request, "htmx", False):
        return page(request, viewer, "nights/ahead.html", **ahead(request, viewer))
    return redirect("nights", viewer.campaign.pk)


def _version(schedule: Schedule) -> str:
    nights = [*schedule.proposed, *schedule.listed]
    state = [(night.key, night.standing, night.date, night.answers) for night in nights]
    return sha256(repr(state).encode()).hexdigest()[:16]


def _date(request: HttpRequest, viewer: Viewer, night: Night | None, title: str) -> HttpResponse:
    form = DateForm(posted(request), zone_of(request), night)
    if removing(request) or form.is_valid():
        with acting(request, viewer, form) as action:
            if removing(request):
                if night:
                    planning.call_off(action, night)
            elif night:
                planning.move(
                    action, night, form.cleaned_data["when"], form.cleaned_data["repeats"]
                )
            else:
                planning.add(action, form.cleaned_data["when"], form.cleaned_data["repeats"])
            return _done(request, viewer)
    schedule = Schedule(viewer.campaign)
    if not night and (last := schedule.last) and last.date:
        weeks = max(1, (schedule.now - last.date) // WEEK + 1)
        form.suggest("date", last.date.astimezone(form.zone) + weeks * WEEK)
    return dialog(request, viewer, form, title, "Save", "nights/date.html", removable=bool(night))


def _night(viewer: Viewer, key: str, *standings: str) -> Night:
    night = get_object_or_404(viewer.campaign.nights, key=key)
    if night.void or night.began or not night.date or night.standing not in standings:
        raise Refusal("That night has changed since this page was loaded. Reload it.")
    return night


def _done(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return done(request, viewer, back=reverse("nights", args=[viewer.campaign.pk]))
