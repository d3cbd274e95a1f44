"""One table at a time: a roll against the floor, a forecast, and a first visit."""

import asyncio
import gzip
import re
from collections import defaultdict
from statistics import mean, median

from uvloop import run

from talishar_site.benchmark import servers
from talishar_site.benchmark.browser import Browser, Failure
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.plan import Figures, Plan
from talishar_site.benchmark.seeding import Seeded
from talishar_site.benchmark.servers import Server

MOVES_A_FIGHT = 40
# Long enough for one server to fall idle before the other is timed.
PAUSE_SECONDS = 0.01
STATIC = re.compile(r'/static/[^"\')\s]+')


def roll(plan: Plan) -> Figures:
    pairs = zip(plan.seed(1 + plan.fights), plan.seed(1 + plan.fights, maps=True), strict=True)
    plan.say("Rolling without a map and with one, turn about with the floor")
    plain, mapped = (defaultdict[str, list[float]](list) for _ in range(2))
    with servers.talishar() as server, servers.floor() as floor:
        for table in next(pairs):  # These only warm the server.
            run(_fight(server, floor, table, defaultdict(list)))
        for without, with_map in pairs:
            run(_fight(server, floor, without, plain))
            run(_fight(server, floor, with_map, mapped))
    return _figures(plain) | {f"map_{key}": figure for key, figure in _figures(mapped).items()}


def _figures(times: dict[str, list[float]]) -> Figures:
    rolls = median(times["check"] + times["attack"])
    return {
        "roll_vs_floor": rolls / median(times["floor"]),
        "roll_ms": 1000 * rolls,
        "roll_cpu_ms": 1000 * sum(times["cpu"]) / len(times["floor"]),
        **{f"{kind}_ms": 1000 * median(times[kind]) for kind in ("check", "attack", "floor")},
        "attack_kb": mean(times["attack bytes"]) / 1000,
        "attack_most_kb": max(times["attack bytes"]) / 1000,
    }


async def _fight(
    server: Server, floor: Server, table: Seeded, times: dict[str, list[float]]
) -> None:
    async with Group(server, table) as group, Group(floor, table) as bare:
        began = server.cpu_seconds()
        for _ in range(MOVES_A_FIGHT):
            if (move := group.next_move()) is None:
                break
            before = {screen: screen.received for screen in group.screens[1:]}
            times[move.kind].append(await group.make(move))
            times[f"{move.kind} bytes"] += [s.received - had for s, had in before.items()]
            await asyncio.sleep(PAUSE_SECONDS)
            times["floor"].append(await bare.make(move._replace(by=bare.rm)))
            await asyncio.sleep(PAUSE_SECONDS)
        times["cpu"].append(server.cpu_seconds() - began)
        if not all(screen.is_current() for screen in group.screens):
            raise Failure("A screen was left with old numbers.")


def visit(plan: Plan) -> Figures:
    played, fresh = plan.seed(2)
    plan.say("Visiting a table, and asking for a forecast")
    with servers.talishar() as server:
        group, rm = Group(server, played), Group(server, fresh).rm
        run(play_out(group))
        size = max(first_visit_bytes(screen) for screen in group.screens)
        forecast = rm.fetch(rm.url("fight-forecast", fresh.fight))
    if b"The party wins" not in forecast.body:
        raise Failure("There was no forecast.")
    return {"table_kb": size / 1000, "forecast_s": forecast.seconds}


async def play_out(group: Group) -> None:
    async with group:
        for _ in range(MOVES_A_FIGHT):
            if move := group.next_move():
                await group.make(move)


def first_visit_bytes(browser: Browser) -> int:
    """The page, and every file that it or those files name. Over plain HTTP there is no Brotli."""
    wanted, sizes = {browser.url("table")}, dict[str, int]()
    while wanted:
        url = wanted.pop()
        body, sizes[url], *_ = browser.fetch(url, Accept_Encoding="gzip")
        text = gzip.decompress(body) if body.startswith(b"\x1f\x8b") else body
        wanted |= set(STATIC.findall(text.decode("latin-1"))) - sizes.keys()
    return sum(sizes.values())
