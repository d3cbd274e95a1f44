"""Every game's cast and routes, for the tests that hold of them all."""

from talishar_site.benchmark.sweep import finding
from tests.cast import Cast
from tests.games.talislanta.cast import talislanta
from tests.games.terrisi.cast import terrisi

CASTS = {"talishar": Cast.talishar, "talislanta": talislanta, "terrisi": terrisi}


def routes_of(game):
    """For each of the routes that the game has within a campaign, its name and parameters."""
    own = (route for route in finding.routes() if route.game == game)
    return [(route.name, route.parameters) for route in own if "campaign_id" in route.parameters]
