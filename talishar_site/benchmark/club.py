"""Many tables at once."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from random import Random
from statistics import median
from time import perf_counter

from websockets.exceptions import WebSocketException

from talishar_site.benchmark import servers
from talishar_site.benchmark.browser import Failure
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.plan import Figures, Plan, p95, run
from talishar_site.benchmark.seeding import Seeded
from talishar_site.benchmark.servers import Server

WORKERS = 2
SPELLS = 4
TABLES_ARRIVING_AT_ONCE = 10
TABLES_FLAT_OUT = 8
# Enough that a fast machine does not run out of fights to play.
SPARE_FIGHTS_A_SECOND = 6
PAUSE_SECONDS = 0.05
FAILURES = (Failure, OSError, WebSocketException)


class Club:
    """Groups that act at random moments, whether or not the server is keeping up."""

    def __init__(self, plan: Plan, groups: Sequence[Group]) -> None:
        self.plan, self.random = plan, Random(1)
        self.screens = [screen for group in groups for screen in group.screens]
        self.failed = 0
        self._resting = list(groups)

    async def play(self) -> list[float]:
        """For one spell. Gives the time that each action took."""
        times: list[float] = []
        due = perf_counter()
        end = due + self.plan.spell
        async with asyncio.TaskGroup() as actions:
            while (due := due + self.random.expovariate(self.plan.rate)) < end:
                await asyncio.sleep(due - perf_counter())
                if self._resting:
                    group = self._resting.pop(self.random.randrange(len(self._resting)))
                    actions.create_task(self._act(group, times))
        return times

    async def reconnect(self) -> float:
        """Every socket drops and comes straight back. Gives the seconds until the last is in."""
        await asyncio.gather(*(screen.hang_up() for screen in self.screens))
        began = perf_counter()
        await asyncio.gather(*(self._counting(screen.connect) for screen in self.screens))
        return perf_counter() - began

    async def _act(self, group: Group, times: list[float]) -> None:
        async def act() -> None:
            if move := group.next_move():
                times.append(await group.make(move))
                self._resting.append(group)

        await self._counting(act)

    async def _counting(self, request: Callable[[], Awaitable[None]]) -> None:
        try:
            await request()
        except FAILURES as failure:
            self.failed += 1
            self.plan.say(f"Failed: {failure!r}")


def club(plan: Plan) -> Figures:
    tables = plan.seed(plan.tables + SPELLS + 2 + round(plan.spell * SPARE_FIGHTS_A_SECOND))
    with servers.talishar(WORKERS) as server, servers.talishar(WORKERS) as quiet:
        groups = [Group(server, table) for table in tables[: plan.tables]]
        spare = iter(tables[plan.tables :])
        figures = run(_club(plan, server, quiet, groups, spare))
    figures["lost"] += sum(group.lost() for group in groups)
    return figures


async def _club(
    plan: Plan, server: Server, quiet: Server, groups: list[Group], spare: Iterator[Seeded]
) -> Figures:
    for each in (server, quiet):
        await _one_after_another(each, spare, plan.spell / 5)
    club, empty = Club(plan, groups), server.kilobytes()
    plan.say(f"Opening {len(club.screens):,} sockets")
    async with AsyncExitStack() as sockets:
        for start in range(0, len(groups), TABLES_ARRIVING_AT_ONCE):
            arriving = groups[start : start + TABLES_ARRIVING_AT_ONCE]
            await asyncio.gather(*map(sockets.enter_async_context, arriving))
        full = server.kilobytes()
        busy, idle = list[float](), list[float]()
        for spell in range(SPELLS):
            plan.say(f"The club plays, and then one table alone: {spell + 1} of {SPELLS}")
            busy += await club.play()
            idle += await _one_after_another(quiet, spare, plan.spell / 2, PAUSE_SECONDS)
        plan.say("Every socket reconnects at once, while play goes on")
        storm, _ = await asyncio.gather(club.reconnect(), club.play())
    return {
        "club_vs_idle": p95(busy) / p95(idle),
        "lost": club.failed,
        "kb_per_socket": (full - empty) / len(club.screens),
        "club_median_ms": 1000 * median(busy),
        "club_p95_ms": 1000 * p95(busy),
        "idle_p95_ms": 1000 * p95(idle),
        "reconnect_s": storm,
    }


def throughput(plan: Plan) -> Figures:
    tables = iter(plan.seed(6 * TABLES_FLAT_OUT + round(3 * plan.spell * SPARE_FIGHTS_A_SECOND)))
    plan.say("Playing flat out on one worker and on two, by turns")
    with servers.talishar(1) as one, servers.talishar(2) as two:

        async def flat_out(server: Server, seconds: float) -> int:
            playing = (_one_after_another(server, tables, seconds) for _ in range(TABLES_FLAT_OUT))
            return sum(map(len, await asyncio.gather(*playing)))

        done = {one: 0, two: 0}
        for server in done:
            run(flat_out(server, plan.spell / 10))
        for server in [one, two, two, one]:
            done[server] += run(flat_out(server, plan.spell / 2))
    return {
        "actions_per_s_1_worker": done[one] / plan.spell,
        "actions_per_s_2_workers": done[two] / plan.spell,
    }


async def _one_after_another(
    server: Server, tables: Iterator[Seeded], seconds: float, pause: float = 0
) -> list[float]:
    """One table at a time plays its fight. Gives the time that each action took."""
    times, end = [], perf_counter() + seconds
    while perf_counter() < end:
        async with Group(server, next(tables)) as group:
            while perf_counter() < end and (move := group.next_move()):
                times.append(await group.make(move))
                await asyncio.sleep(pause)
    return times
