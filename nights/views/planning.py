"""Dates, polls and answers."""

from datetime import timedelta
from hashlib import sha256
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import member_view, rm_view
from campaigns.command_views import posted_command, send, submit
from campaigns.responses import dialog, done, page
from campaigns.viewer import Viewer
from common.forms import posted, removing
from common.time_zones import zone_of
from nights import planning, tallies
from nights.forms import DateForm, PollForm, on_whose_clock
from nights.models import Answer, Night
from nights.repeating import Repeats
from nights.schedule import Schedule

WEEK = timedelta(weeks=1)
SHOWN = 4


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
    night = planning.planned(viewer.campaign, key, Night.Standing.SET)
    return _date(request, viewer, night, "Move this night")


@rm_view
def propose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PollForm(posted(request), zone_of(request))
    if removing(request) or form.is_valid():
        command = planning.ClosePoll() if removing(request) else planning.ProposeTimes(form.times)
        if submit(request, viewer, form, command):
            return _done(request, viewer)
    return dialog(request, viewer, form, "Propose times", "Ask", lead=on_whose_clock(form.zone))


@member_view
@require_POST
def answer(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    send(request, viewer, posted_command(planning.AnswerNight, request.POST, key=key))
    if getattr(request, "htmx", False):
        return page(request, viewer, "nights/ahead.html", **ahead(request, viewer))
    return redirect("nights", viewer.campaign.pk)


def _version(schedule: Schedule) -> str:
    nights = [*schedule.proposed, *schedule.listed]
    state = [(night.key, night.standing, night.date, night.answers) for night in nights]
    return sha256(repr(state).encode()).hexdigest()[:16]


def _date(request: HttpRequest, viewer: Viewer, night: Night | None, title: str) -> HttpResponse:
    form = DateForm(posted(request), zone_of(request), night)
    if removing(request):
        if night:
            send(request, viewer, planning.CallOffNight(night.key))
        return _done(request, viewer)
    if form.is_valid():
        terms = form.cleaned_data["when"], form.cleaned_data.get("repeats", Repeats.NEVER)
        command = planning.MoveNight(night.key, *terms) if night else planning.AddNight(*terms)
        if submit(request, viewer, form, command):
            return _done(request, viewer)
    schedule = Schedule(viewer.campaign)
    if not night and (last := schedule.last) and last.date:
        weeks = max(1, (schedule.now - last.date) // WEEK + 1)
        form.suggest("date", last.date.astimezone(form.zone) + weeks * WEEK)
    return dialog(request, viewer, form, title, "Save", "nights/date.html", removable=bool(night))


def _done(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return done(request, viewer, back=reverse("nights", args=[viewer.campaign.pk]))
