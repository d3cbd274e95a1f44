"""Adding, editing and moving the counters of pages and of the campaign."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.refusals import find_in
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from common.forms import posted, removing
from common.record_forms import OptionField, RecordForm
from journal import access, counters
from journal.counters import AddCounter, EditCounter, MoveCounter, RemoveCounter
from play.counters.views import move as move_view
from rules.counters import Counter

SEEN_BY = {"rm": "Only me", "everyone": "Players too", "holder": "Players, who can move it"}
NEW = {"value": 0, "most": 6, "drawn": "clock", "seen_by": "rm"}


class CounterForm(RecordForm):
    folded = ("least", "refills", "empties", "description")

    def __init__(self, data: Any, **kwargs: Any) -> None:
        super().__init__(Counter, data, exclude=["needs"], **kwargs)
        # Only a combatant's counters refill by the round.
        refills: Any = self.fields["refills"]
        refills.choices = [each for each in refills.choices if each[0] != "round"]
        usual = self.fields["seen_by"]
        self.fields["seen_by"] = OptionField(
            options=SEEN_BY, label=usual.label, show_hidden_initial=usual.show_hidden_initial
        )


@rm_view
def add(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    """To the page with this key, or else to the campaign."""
    page = access.visible(viewer, key) if key else None
    form = CounterForm(posted(request), initial=NEW)
    if form.is_valid() and submit(request, viewer, form, AddCounter(form.record, key)):
        return done(request, viewer, back=page.get_absolute_url() if page else "")
    lead = f"It goes on “{page}”, and is hidden from whoever cannot read that." if page else ""
    return dialog(request, viewer, form, "A new counter", "Add", grid=True, lead=lead)


@rm_view
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    counter = find_in(counters.seen(viewer), key).counter
    if removing(request):
        return undoable(request, send(request, viewer, RemoveCounter(key)))
    form = CounterForm(posted(request), instance=counter)
    if form.is_valid() and submit(request, viewer, form, EditCounter(key, form.typed)):
        return done(request, viewer)
    return dialog(request, viewer, form, counter.name, "Save", grid=True, removable=True)


@member_view
def move(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return move_view(request, viewer, counters.movable(viewer, key).counter, MoveCounter, key=key)
