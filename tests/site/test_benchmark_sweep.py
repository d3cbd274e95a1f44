"""The sweep, on campaigns that are hardly more than the samples."""

import pytest

from campaigns.commands import game_of
from campaigns.game import GAMES
from talishar_site.benchmark.sweep import attempts, finding, growth, part
from talishar_site.benchmark.sweep.report import Report
from talishar_site.benchmark.sweep.search import Search
from talishar_site.benchmark.sweep.sizes import Sizes
from talishar_site.benchmark.sweep.world import World
from tests.selection import talishar_and

TINY = Sizes._make(2 for _ in Sizes._fields)._replace(entries=40)


@pytest.fixture(autouse=True)
def swept_site(db, monkeypatch):
    # The test client copies every template's context, which is slow and not needed here.
    monkeypatch.setattr("django.test.client.store_rendered_templates", lambda *args, **kw: None)
    with part.swept_site():
        yield


def searched(game, is_wanted):
    visitors = growth.visitors(world := World.of(game, TINY))
    search = Search(visitors["RM"], visitors["player"])
    search.run(filter(is_wanted, attempts.actions(world)))
    return search


@pytest.mark.parametrize("game", talishar_and(GAMES, pytest.mark.drill))
def test_nearly_every_command_is_carried_out_and_the_rest_are_listed(game):
    search = searched(game, lambda action: action.command)
    every = {finding.tag_of(kind) for kind in finding.commands() if game_of(kind) in ("", game)}
    done = {recipe.name for recipe in search.recipes if recipe.role == "RM"}
    missed = {miss.name for miss in search.misses if miss.role == "RM"}
    assert done | missed == every
    assert len(missed) < len(every) / 8, search.misses
    assert not [miss for miss in search.misses if miss.reason.startswith("500")]


@pytest.mark.drill
def test_nearly_every_route_is_answered_and_the_rest_are_listed():
    search = searched("talishar", lambda action: not action.command)
    routes = (each for each in finding.routes() if each.game in ("", "talishar"))
    every = {route.name for route in routes if not route.command} - {"sweep-command"}
    done = {recipe.attempt.route for recipe in search.recipes}
    missed = {miss.name.split()[1] for miss in search.misses} - done
    assert done | missed == every
    assert len(missed) < len(every) / 10, missed


def test_what_works_in_one_campaign_is_timed_in_a_larger_one():
    usual, large = (growth.visitors(World.of("talishar", TINY.times(n))) for n in (1, 3))
    part.measure(report := Report(), usual, large, r"^GET roster|^fight\.start|^GET setup")
    timed = {(each.recipe.name, each.recipe.role): each for each in report.timings}
    assert timed["fight.start", "RM"].recipe.prelude
    assert timed["GET roster", "RM"].large.size > timed["GET roster", "RM"].usual.size
    assert timed["GET roster", "player"].large.queries
    assert report.figures()["not_swept"] == 2
    assert "GET setup (talishar; RM, player): 404" in report.lines()
