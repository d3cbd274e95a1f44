"""Many tables at once."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import AsyncExitStack
from itertools import islice
from random import Random
from statistics import mean, median
from time import perf_counter

from uvloop import run
from websockets.exceptions import WebSocketException

from talishar_site.benchmark import servers
from talishar_site.benchmark.browser import Failure
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.plan import Figures, Plan, p95
from talishar_site.benchmark.seeding import Seeded
from talishar_site.benchmark.servers import Server

WORKERS = 2
SPELLS = 3
TABLES_ARRIVING_AT_ONCE = 10
TABLES_FLAT_OUT = 8
# Enough that a fast machine does not run out of fights to play.
SPARE_FIGHTS_A_SECOND = 3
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
            if self.failed == 1:
                self.plan.say(f"Counting failures, of which the first is {failure!r}")


def club(plan: Plan) -> Figures:
    tables = plan.seed_club(plan.tables + SPELLS + 2 + round(plan.spell * SPARE_FIGHTS_A_SECOND))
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
        await _alone(each, spare, plan.spell / 5)
    club, empty = Club(plan, groups), server.kilobytes()
    plan.say(f"Opening {len(club.screens):,} sockets")
    async with AsyncExitStack() as sockets:
        first, rest = groups[: len(groups) // 2], groups[len(groups) // 2 :]
        await arrive(sockets, first)
        half = server.kilobytes()
        await arrive(sockets, rest)
        full = server.kilobytes()
        busy, idle = list[float](), list[float]()
        for spell in range(SPELLS):
            plan.say(f"The club plays, and then one table alone: {spell + 1} of {SPELLS}")
            busy += await club.play()
            idle += await _alone(quiet, spare, plan.spell / 2)
        plan.say("Every socket reconnects at once, while play goes on")
        storm, _ = await asyncio.gather(club.reconnect(), club.play())
    return {
        "club_vs_idle": p95(busy) / p95(idle),
        "lost": club.failed,
        "kb_per_socket": (full - empty) / len(club.screens),
        # By then the caches of HTML, which have a fixed size, have had time to fill.
        "kb_per_later_socket": (full - half) / sum(len(group.screens) for group in rest),
        "club_median_ms": 1000 * median(busy),
        "club_p95_ms": 1000 * p95(busy),
        "idle_p95_ms": 1000 * p95(idle),
        "reconnect_s": storm,
    }


async def arrive(sockets: AsyncExitStack, groups: Sequence[Group]) -> None:
    for start in range(0, len(groups), TABLES_ARRIVING_AT_ONCE):
        arriving = groups[start : start + TABLES_ARRIVING_AT_ONCE]
        await asyncio.gather(*map(sockets.enter_async_context, arriving))


def throughput(plan: Plan) -> Figures:
    turns = [1, 2, 1, 2, 2, 1]  # Of workers. The first of each only warms them.
    tables = iter(plan.seed(len(turns) * TABLES_FLAT_OUT))
    plan.say("Playing flat out on one worker and on two, by turns")
    rates: dict[int, list[float]] = defaultdict(list)
    with servers.talishar(1) as one, servers.talishar(2) as two:
        for workers in turns:
            groups = [Group([one, two][workers - 1], t) for t in islice(tables, TABLES_FLAT_OUT)]
            seconds = plan.spell / (2 if rates[workers] else 10)
            rates[workers].append(run(_flat_out(groups, seconds)))
    return {
        "actions_per_s_1_worker": mean(rates[1][1:]),
        "actions_per_s_2_workers": mean(rates[2][1:]),
    }


async def _flat_out(groups: Sequence[Group], seconds: float) -> float:
    """Actions a second, when each table acts again as soon as all its screens have the last."""
    async with AsyncExitStack() as sockets:
        await asyncio.gather(*map(sockets.enter_async_context, groups))
        began = perf_counter()
        played = await asyncio.gather(*(play_until(began + seconds, group) for group in groups))
        return sum(map(len, played)) / (perf_counter() - began)


async def _alone(server: Server, tables: Iterator[Seeded], seconds: float) -> list[float]:
    """One table at a time plays its fight."""
    times, end = [], perf_counter() + seconds
    while perf_counter() < end:
        async with Group(server, next(tables)) as group:
            times += await play_until(end, group, PAUSE_SECONDS)
    return times


async def play_until(end: float, group: Group, pause: float = 0) -> list[float]:
    times = []
    while move := group.next_move():
        times.append(await group.make(move))
        if perf_counter() > end:
            break
        await asyncio.sleep(pause)
    return times
