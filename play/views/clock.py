from django.http import HttpRequest, HttpResponse

from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import posted
from play.forms import ClockForm
from rules.clock import DAY, START


@rm_view
def clock(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = ClockForm(viewer.campaign, posted(request), day=request.GET.get("day", ""))
    if form.is_valid() and submit(request, viewer, form, form.command()):
        return done(request, viewer)
    until_morning = (START - viewer.campaign.clock) % DAY or DAY
    presets = [*form.PRESETS.items(), (until_morning, "Until morning")]
    return dialog(
        request, viewer, form, "Move the clock", "Move it", "play/move_clock.html", presets=presets
    )
