"""A long log against a short one, and the jobs that must read all of it."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from statistics import median

from django.core.files.base import ContentFile
from django.urls import reverse
from uvloop import run

from talishar_site.benchmark import seeding, servers
from talishar_site.benchmark.browser import Fetched, multipart
from talishar_site.benchmark.group import Group
from talishar_site.benchmark.plan import Figures, Plan
from talishar_site.benchmark.rolls import PAUSE_SECONDS, play_out
from talishar_site.benchmark.seeding import Seeded
from talishar_site.benchmark.servers import Server

SAMPLE_SECONDS = 0.1


def years(plan: Plan) -> Figures:
    played, *tables = plan.seed(1 + len(plan.lengths))
    with servers.talishar() as server:
        run(play_out(Group(server, played)))
        plan.say(f"Writing {sum(plan.lengths):,} entries")
        short, middling, long = map(partial(seeding.lengthen, played), tables, plan.lengths)
        seeding.settle()
        plan.say("Using the long log and the short one, by turns")
        ratios = run(_ratios(plan, Group(server, short), Group(server, long)))
    figures = {"long_vs_short": max(ratios.values())}
    figures |= {f"long_vs_short_{name}": ratio for name, ratio in ratios.items()}
    for table in (middling, long):
        plan.say(f"Searching, charting, exporting and importing {table.length:,} entries")
        figures |= _whole_log(table)
    return figures


async def _ratios(plan: Plan, short: Group, long: Group) -> Figures:
    times: dict[str, dict[Group, list[float]]] = defaultdict(lambda: defaultdict(list))
    async with short, long:
        for repeat in range(plan.repeats):
            for group in (short, long) if repeat % 2 else (long, short):
                player = group.player
                times["roll"][group].append(await group.make(group.check(player, player.character)))
                await asyncio.sleep(PAUSE_SECONDS)
                pages = {
                    "table": player.url("table"),
                    "sheet": player.url("sheet", player.character),
                    "older": f"{player.url('older')}?before={group.table.cursor}",
                    "history": f"{player.url('history')}?before={group.table.cursor}",
                }
                for name, url in pages.items():
                    times[name][group].append(player.fetch(url).seconds)
    return {name: median(each[long]) / median(each[short]) for name, each in times.items()}


def _whole_log(table: Seeded) -> Figures:
    """On a new server, since a process seldom gives back memory that it has used."""
    figures: Figures = {}
    with servers.talishar() as server:
        rm = Group(server, table).rm
        rm.fetch(rm.url("table"))

        def measure(name: str, request: Callable[[], Fetched]) -> bytes:
            fetched, peak = watching(server, request)
            figures[f"{name}_{table.length}_s"] = fetched.seconds
            figures[f"{name}_{table.length}_mb"] = peak / 1000
            return fetched.body

        # A word that is nowhere in the log, so that all of it is read.
        measure("search", partial(rm.fetch, rm.url("history") + "?q=basilisk"))
        measure("charts", partial(rm.fetch, rm.url("luck")))
        measure("csv", partial(rm.fetch, rm.url("history-export", "csv")))
        archive = measure("export", partial(rm.fetch, rm.url("campaign-export")))
        form = multipart(file=ContentFile(archive, "campaign.zip"))
        measure("import", partial(rm.fetch, reverse("campaign-import"), form))
    return figures


def watching(server: Server, request: Callable[[], Fetched]) -> tuple[Fetched, int]:
    """The answer, and the most kilobytes that the server was seen to hold meanwhile."""
    with ThreadPoolExecutor(1) as thread:
        answer, peak = thread.submit(request), 0
        while not answer.done():
            wait([answer], SAMPLE_SECONDS)
            peak = max(peak, server.kilobytes())
    return answer.result(), peak or server.kilobytes()
