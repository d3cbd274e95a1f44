"""How far it goes: the largest club that stays quick, and the largest table."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import replace
from itertools import cycle
from statistics import median
from time import perf_counter

from django.db import connection
from uvloop import run

from talishar_site.benchmark import seeding, servers
from talishar_site.benchmark.club import Club, arrive, play_until
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.plan import Figures, Plan, p95
from talishar_site.benchmark.rolls import PAUSE_SECONDS
from talishar_site.benchmark.servers import Server

SLOWEST_SECONDS = 0.25
STEPS, STEPS_IN_THE_CLUB = 6, 4  # Any more, and this process would run out of sockets.
PLAYERS, CREATURES = 12, 60


def limits(plan: Plan) -> Figures:
    with servers.talishar(2) as server:
        one = run(_largest_club(plan, [server]))
    with servers.talishar() as first, servers.talishar() as second:
        two = run(_largest_club(plan, [first, second]))
    plan.say(f"Playing with {PLAYERS} players and {CREATURES} creatures")
    [table] = seeding.copies(seeding.crowded_table(PLAYERS, CREATURES), 1)
    with servers.talishar() as server:
        times = run(_play(Group(server, table), plan.spell))
    return {
        "largest_club_1_server": one,
        "largest_club_2_servers": two,
        "big_table_ms": 1000 * median(times),
        "big_table_p95_ms": 1000 * p95(times),
    }


async def _largest_club(plan: Plan, among: Sequence[Server]) -> int:
    """Tables are added, each as busy as one of the club's, until they are too slow."""
    step, server = plan.tables // STEPS_IN_THE_CLUB, cycle(among)
    groups: list[Group] = []
    async with AsyncExitStack() as sockets:
        for _ in range(STEPS):
            tables = await asyncio.to_thread(_seed, plan, step)
            arriving = [Group(next(server), table) for table in tables]
            await arrive(sockets, arriving)
            rate = plan.rate * (len(groups) + step) / plan.tables
            club = Club(replace(plan, rate=rate), [*groups, *arriving])
            if p95(await club.play()) > SLOWEST_SECONDS or club.failed:
                break
            groups += arriving
    return len(groups)


def _seed(plan: Plan, count: int) -> list[seeding.Seeded]:
    try:
        return plan.seed_club(count)
    finally:
        connection.close()


async def _play(group: Group, seconds: float) -> list[float]:
    async with group:
        return await play_until(perf_counter() + seconds, group, PAUSE_SECONDS)
