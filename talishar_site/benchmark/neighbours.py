"""One table's rolls while another campaign does its worst, against its rolls on a quiet server."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context
from statistics import median
from time import monotonic, sleep

from uvloop import run

from talishar_site.benchmark import seeding, servers
from talishar_site.benchmark.browser import Browser
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.noise import Faults, Noise, renaming_form, write_journal
from talishar_site.benchmark.plan import Figures, Plan, p95
from talishar_site.benchmark.servers import Server

PAUSE_SECONDS = 0.1
SAMPLE_SECONDS = 0.1
NICENESS = 10


def neighbours(plan: Plan) -> Figures:
    quiet, noisy = plan.seed(2)
    with servers.talishar() as server:
        plan.say("Writing a journal and drawing pictures")
        rm = Group(server, noisy).rm
        noise = Noise(rm, pages=plan.pages, crowd=plan.crowd, side=plan.side)
        other = Group(server, quiet).rm
        journals = {rm: noise.page, other: write_journal(quiet.campaign_id, plan.pages // 20)}
        seeding.settle()
        plan.say("Rolling beside a noisy neighbour")
        figures = run(_compare(plan, server, Group(server, quiet), noise))
        return figures | {"costly_text_s": noise.slowest_text()} | _journals(plan, journals)


def _journals(plan: Plan, hubs: dict[Browser, str]) -> Figures:
    """Reading and renaming the page that all others link to, in a long journal over a short one."""
    reading, renaming = ({rm: list[float]() for rm in hubs} for _ in range(2))
    for repeat in range(plan.repeats // 2):
        for rm, page in hubs.items():
            url, form = rm.url("page-edit", page), renaming_form(rm, page, f"Hub {repeat}")
            renaming[rm].append(rm.fetch(url, form).seconds)
            reading[rm].append(rm.fetch(rm.url("page", page)).seconds)
    figures: Figures = {}
    for name, times in {"read": reading, "rename": renaming}.items():
        long, short = map(median, times.values())
        figures |= {f"page_{name}_ms": 1000 * long, f"page_{name}_long_vs_short": long / short}
    return figures


async def _compare(plan: Plan, server: Server, group: Group, noise: Noise) -> Figures:
    async with group:
        await _roll_until(group, _after(plan.spell / 5))
        idle = await _roll_until(group, _after(plan.spell))
        at_rest = server.kilobytes()
        # Other people's browsers take no time from the server, nor from this table's.
        with ProcessPoolExecutor(1, get_context("fork"), os.nice, (NICENESS,)) as elsewhere:
            din = elsewhere.submit(_watched, server, noise.everything)
            disturbed = await _roll_until(group, din.done)
        idle += await _roll_until(group, _after(plan.spell))
    faults, peak, with_postgres = din.result()
    for fault in sorted(set(faults)):
        plan.say(fault)
    return {
        "noisy_neighbour": p95(disturbed) / p95(idle),
        "noisy_p95_ms": 1000 * p95(disturbed),
        "quiet_p95_ms": 1000 * p95(idle),
        "noisy_failed": len(faults),
        "noisy_added_mb": (peak - at_rest) / 1000,
        "noisy_total_mb": with_postgres / 1000,
    }


async def _roll_until(group: Group, done: Callable[[], bool]) -> list[float]:
    times: list[float] = []
    while len(times) < 2 or not done():
        times.append(await group.make(group.check(group.player, group.player.character)))
        await asyncio.sleep(PAUSE_SECONDS)
    return times


def _after(seconds: float) -> Callable[[], bool]:
    end = monotonic() + seconds
    return lambda: monotonic() > end


def _watched(server: Server, work: Callable[[], Faults]) -> tuple[Faults, int, int]:
    """With the most kilobytes that the server was seen to hold: alone, and with its Postgres."""
    peak = total = 0
    with ThreadPoolExecutor(1) as thread:
        faults = thread.submit(work)
        while not faults.done():
            if (now := server.kilobytes()) > peak:
                peak, total = now, max(total, now + servers.postgres_kilobytes())
            sleep(SAMPLE_SECONDS)
    return faults.result(), peak, total
