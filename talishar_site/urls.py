from collections.abc import Iterator
from importlib import import_module

from django.urls import URLResolver, include, path

from campaigns.game import GAMES
from common.heavy import progress
from samples import new_campaign
from samples.views import sample
from talishar_site import errors, views


def _of_games() -> Iterator[URLResolver]:
    for slug, game in GAMES.items():
        urls = import_module(game.urls)
        yield path(f"campaigns/<int:campaign_id>/{slug}/", include(urls), {"game": slug})
        yield path(f"rules/{slug}/", include(getattr(urls, "public", [])))


urlpatterns = [
    # These are tried in order, so the commonest come first.
    *_of_games(),
    path("", include("play.urls")),
    path("healthz", views.healthz, name="healthz"),
    path("progress/", progress.view, name="progress"),
    path("campaigns/new/", new_campaign.create, name="campaign-new"),
    path("campaigns/sample/", sample, name="sample"),
    path("accounts/", include("accounts.urls")),
    path("", include("campaigns.urls")),
    path("", include("characters.urls")),
    path("", include("transfer.vaults.urls")),
    path("", include("scenes.urls")),
    path("", include("journal.urls")),
    path("", include("nights.urls")),
    path("", include("calendars.urls")),
    path("", include("notices.urls")),
    path("", include("transfer.archive.urls")),
    path("", include("transfer.packs.urls")),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
