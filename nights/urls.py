from django.urls import include, path

from campaigns.command_views import button
from nights.actions import BeginNight
from nights.planning import CallOffNight, ChooseTime, PutNightBack, StopRepeating
from nights.views import calendars, nights, planning

in_campaign = [
    path("nights/", nights.index, name="nights"),
    path("nights/tools/", nights.tools, name="night-tools"),
    path("nights.ics", calendars.download, name="nights-ics"),
    path("nights/calendar/", calendars.subscribe, name="calendar"),
    path("nights/plan/", planning.plan, name="night-plan"),
    path("nights/add/", planning.add, name="night-add"),
    path("nights/poll/", planning.propose, name="night-poll"),
    path("nights/ahead/", planning.watch, name="nights-ahead"),
    path("nights/begin/", button(BeginNight), name="night-begin"),
    path("nights/<slug:key>/", nights.read, name="night"),
    path("nights/<slug:key>/move/", planning.move, name="night-move"),
    path("nights/<slug:key>/call-off/", button(CallOffNight), name="night-call-off"),
    path("nights/<slug:key>/put-back/", button(PutNightBack), name="night-put-back"),
    path("nights/<slug:key>/stop-repeating/", button(StopRepeating), name="night-stop"),
    path("nights/<slug:key>/choose/", button(ChooseTime), name="night-choose"),
    path("nights/<slug:key>/answer/", planning.answer, name="night-answer"),
    path("nights/<slug:key>/end/", nights.end, name="night-end"),
    path("nights/<slug:key>/edit/", nights.edit, name="night-edit"),
    path("nights/<slug:key>/caught-up/", nights.catch_up, name="night-caught-up"),
]

urlpatterns = [
    path("calendars/<slug:token>.ics", calendars.feed, name="calendar-feed"),
    path("campaigns/<int:campaign_id>/", include(in_campaign)),
]
