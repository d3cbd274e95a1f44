"""How long a roll waits, at a real server, while the slowest actions go on at its table."""

import asyncio
import os
from collections.abc import Sequence
from http.client import HTTPConnection
from statistics import median
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import parse_qsl

from uvloop import run

from talishar_site.benchmark import servers
from talishar_site.benchmark.browser import PATIENCE_SECONDS, Browser, Failure
from talishar_site.benchmark.group import Group, TimedMove
from talishar_site.benchmark.rolls import PAUSE_SECONDS
from talishar_site.benchmark.seeding import Seat, Seeded
from talishar_site.benchmark.servers import Server
from talishar_site.benchmark.sweep import site
from talishar_site.benchmark.sweep.attempts import Attempt
from talishar_site.benchmark.sweep.growth import Visitors
from talishar_site.benchmark.sweep.search import DONE, Recipe, perform
from talishar_site.benchmark.sweep.visitor import Request

SETTINGS = "talishar_site.benchmark.sweep.settings"
SCREENS = 6
TRIALS, QUIET_ROLLS = 3, 3
HEAD_START_SECONDS = 0.005  # For the action to reach the lock before the roll does.


class Wait(NamedTuple):
    name: str
    ms: float
    quiet_ms: float

    @property
    def ratio(self) -> float:
        return self.ms / self.quiet_ms


def waits(tables: Sequence[tuple[Visitors, Sequence[Recipe]]]) -> list[Wait]:
    """Rolls and preludes are not rolled back, so this must come last."""
    with patch.dict(os.environ, DJANGO_SETTINGS_MODULE=SETTINGS), servers.talishar() as server:
        return [wait for table in tables for wait in _at_table(server, *table)]


def _at_table(server: Server, visitors: Visitors, recipes: Sequence[Recipe]) -> list[Wait]:
    rm, player, found = visitors["RM"], visitors["player"], []
    game, performed = rm.world.campaign.game, set[Attempt]()
    check = player.prepare(
        Attempt("POST", f"{game}-check", {"campaign_id": "$campaign", "key": "$hero"})
    )
    for recipe in sorted(recipes, key=lambda recipe: len(recipe.prelude)):
        perform(rm, tuple(each for each in recipe.prelude if each not in performed))
        performed.update(recipe.prelude)
        group = Group(server, _seated(visitors))
        roll = TimedMove("check", group.player, check.url, dict(parse_qsl(check.body.decode())))
        sender = group.rm if recipe.role == "RM" else group.player
        request = visitors[recipe.role].prepare(recipe.attempt)
        waited, quiet = run(_trials(group, roll, sender, request))
        found.append(Wait(f"{recipe.name} ({game}, {recipe.role})", 1000 * waited, 1000 * quiet))
    return found


def _seated(visitors: Visitors) -> Seeded:
    campaign = visitors["RM"].world.campaign
    last = campaign.entries.latest("number")
    seats = [Seat(visitors["RM"].session, "")]
    seats += [Seat(visitors["player"].session, "")] * (SCREENS - 1)
    return Seeded(campaign.pk, campaign.fight, last.key, last.number, seats, {})


async def _trials(
    group: Group, roll: TimedMove, sender: Browser, request: Request
) -> tuple[float, float]:
    """The medians of the longest roll during each trial, and of the rolls between trials."""

    async def rolled() -> float:
        seconds = await group.make(roll)
        await asyncio.sleep(PAUSE_SECONDS)
        return seconds

    longest, quiet = [], []
    async with group:
        for _ in range(TRIALS):
            await rolled()
            quiet += [await rolled() for _ in range(QUIET_ROLLS)]
            action = asyncio.create_task(asyncio.to_thread(_rehearse, sender, request))
            await asyncio.sleep(HEAD_START_SECONDS)
            during = [await rolled()]
            while not action.done():
                during.append(await rolled())
            await action
            longest.append(max(during))
    return median(longest), median(quiet)


def _rehearse(sender: Browser, request: Request) -> None:
    headers = sender.headers | {"HX-Request": "true", "Content-Type": request.content_type}
    if request.method == "POST":
        headers[site.REHEARSAL] = "1"
    link = HTTPConnection(servers.HOST, sender.server.port, timeout=PATIENCE_SECONDS)
    link.request(request.method, request.url, request.body or None, headers)
    with link.getresponse() as response:
        response.read()
    link.close()
    if response.status not in DONE:
        raise Failure(f"{request.url} answered {response.status}.")
