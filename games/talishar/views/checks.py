from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.command_views import submit
from campaigns.responses import dialog
from campaigns.viewer import Viewer
from common.forms import previewed, submitted
from games.talishar.forms import CheckForm
from play.access import playing
from play.views.log import rolled
from play.views.moves import odds_of


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form = previewed(request, partial(CheckForm, viewer, character, table.present(viewer)))
    if submitted(request, form) and (result := submit(request, viewer, form, form.command())):
        return rolled(request, viewer, result.value)
    title, template = f"{character.name} rolls", "games/talishar/check.html"
    odds = odds_of(viewer, form, form.command)
    return dialog(request, viewer, form, title, "Roll", template, previews=True, grid=True, **odds)
