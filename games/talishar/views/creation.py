from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST

from campaigns.access import rm_view
from campaigns.command_views import send
from campaigns.responses import go
from campaigns.viewer import Viewer
from games.talishar.creation import GrantReroll


@rm_view
@require_POST
def reroll(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return go(request, send(request, viewer, GrantReroll(key)).value.get_absolute_url())
