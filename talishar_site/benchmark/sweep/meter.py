"""What one request costs: processor time here and in Postgres, queries, and bytes."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from django.db import connection

from campaigns import snapshots
from talishar_site.benchmark.sweep.search import DONE, Recipe, perform
from talishar_site.benchmark.sweep.site import rolled_back
from talishar_site.benchmark.sweep.visitor import Visitor


class Cost(NamedTuple):
    ms: float
    queries: int
    size: int
    is_heavy: bool  # It ran a job in another process, or sent a whole file.
    refusal: str


def cost_of(recipe: Recipe, visitor: Visitor, rm: Visitor) -> Cost:
    queries = 0

    def count(execute: Callable[..., Any], *arguments: Any) -> Any:
        nonlocal queries
        queries += 1
        return execute(*arguments)

    with rolled_back():
        with connection.cursor() as cursor:
            # Parallel workers are processes of their own, whose time would not be counted.
            cursor.execute("SET LOCAL max_parallel_workers_per_gather = 0")
        perform(rm, recipe.prelude)
        snapshots.campaign_now(visitor.world.campaign.pk)  # A table in play is in memory.
        request, postgres = visitor.prepare(recipe.attempt), connection.connection.info.backend_pid
        jobs, began = _jobs_seconds(), _seconds_of(postgres) + time.thread_time()
        with connection.execute_wrapper(count):
            answer = visitor.send(request)
        seconds = time.thread_time() + _seconds_of(postgres) - began
    is_heavy = answer.is_download or _jobs_seconds() > jobs
    refusal = "" if answer.status in DONE else answer.reason
    return Cost(1000 * seconds, queries, len(answer.body), is_heavy, refusal)


def _jobs_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _seconds_of(pid: int) -> float:
    """On Linux, psutil counts in hundredths of a second, and the scheduler in nanoseconds."""
    try:
        return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9
    except FileNotFoundError:
        times = psutil.Process(pid).cpu_times()
        return times.user + times.system
