from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import acting, member_view
from campaigns.responses import dialog
from campaigns.viewer import Viewer
from common.forms import previewed, submitted
from games.talishar import actions
from games.talishar.forms import CheckForm, ask_for
from play.access import playing
from play.views.log import rolled
from rules.talishar import checks


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form = previewed(request, partial(CheckForm, viewer, character, table.present(viewer)))
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            ask = ask_for(data["track"], form.skills, task=data["task"], modifier=data["modifier"])
            if rival := data["rival"]:
                theirs = ask_for(data["rival_track"] or ask.track, form.skills)
                entry = actions.oppose(action, character, ask, rival, theirs, data["audience"])
            else:
                entry = actions.check(action, character, ask, data["audience"])
            return rolled(request, viewer, entry)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} rolls",
        "Roll",
        "games/talishar/check.html",
        previews=True,
        grid=True,
        **_odds(viewer, form),
    )


def _odds(viewer: Viewer, form: CheckForm) -> dict[str, Any]:
    if form.has_field_errors():
        return {}
    house, data, subject = viewer.campaign.house, form.cleaned_data, form.subject
    if not (rival := data["rival"]):
        task = data["task"].faced_by(subject)
        test = checks.challenge(house, form.sheet, subject, task, data["modifier"])
        keeps = not subject.capped and form.character.kind != "creature"
        return {"test": test, "earns": keeps and (viewer.is_rm or house.check_xp == "every")}
    ours = checks.opposed_challenge(house, form.sheet, subject, data["modifier"])
    if not rival.is_held_by(viewer):
        return {"ours": ours}
    theirs = checks.opposed_challenge(house, rival.sheet, form.rival_subject)
    win, tie = checks.opposed_odds(ours, theirs)
    return {"ours": ours, "theirs": theirs, "win": win, "tie": tie}
