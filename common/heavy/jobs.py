"""The one way to run heavy work: in its turn, in a process of its own, at low priority."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, Pipe
from subprocess import DEVNULL
from typing import Any, ParamSpec, TypeVar, cast

import psutil
from django.conf import settings
from django.db import connection

from common.heavy import child, fair_share, priority, progress
from common.heavy.child import JobResult, Progress
from common.heavy.queues import JobQueue
from rules.refusal import Refusal

MAIN = "from common.heavy.child import main; main()"
WATCH_SECONDS = 0.05

P = ParamSpec("P")
T = TypeVar("T")

logger = logging.getLogger(__name__)


class TooHeavy(Refusal):
    """The job was stopped at its queue's limit of time or memory."""


def run(queue: JobQueue, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Give what the function returns, or raise what it raises, or `Busy` or `TooHeavy`.

    The function and its values must pickle, and its module must import without Django set up.
    """
    return _run(queue, partial(function, *args, **kwargs), None)


def run_with_django(
    queue: JobQueue, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs
) -> T:
    """For a job that uses models. It has a connection of its own, and takes a second to start."""
    return _run(queue, partial(function, *args, **kwargs), connection.settings_dict["NAME"])


def run_apart(queue: JobQueue, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """`run`, but in a new process even inside a job, so that a limit ends only this part."""
    return _in_turn(queue, partial(function, *args, **kwargs), None)


def _run(queue: JobQueue, job: Callable[[], T], database: str | None) -> T:
    return job() if child.is_here() else _in_turn(queue, job, database)


@contextmanager
def turn_in(queue: JobQueue) -> Iterator[Callable[[Progress], None]]:
    """Wait for a slot, holding no database connection. Gives a function that shows progress."""
    if fair_share.in_a_transaction():
        raise RuntimeError("Heavy work may wait, so it cannot be in a request's transaction.")
    if not connection.in_atomic_block:
        connection.close()  # Back to the pool. The next query takes another.
    with progress.shown() as show:
        show(progress.WAITING)
        fair_share.move_to(queue)
        with queue.turn():
            show(Progress("Working"))
            yield show


def _in_turn(queue: JobQueue, job: Callable[[], T], database: str | None) -> T:
    with turn_in(queue) as show:
        if not settings.HEAVY_WORK_APART:
            return job()
        outcome = _in_a_process(queue, job, database, show)
    if outcome.error:
        raise outcome.error
    return cast(T, outcome.value)


def _in_a_process(
    queue: JobQueue, job: Callable[[], Any], database: str | None, show: Callable[[Progress], None]
) -> JobResult:
    ours, theirs = Pipe()
    with ours, _started(theirs) as process, suppress(ConnectionError, EOFError, psutil.Error):
        ours.send(database)
        ours.send(job)
        while _is_within(queue, process):
            if ours.poll(WATCH_SECONDS):
                if isinstance(message := ours.recv(), JobResult):
                    return message
                show(message)
        raise TooHeavy("That takes more memory or time than the server allows for one job.")
    logger.error("A job among the %s died, with status %s.", queue.name, process.returncode)
    raise TooHeavy("The server could not finish that. It may have run out of memory.")


@contextmanager
def _started(line: "Connection[Any, Any]") -> Iterator[psutil.Popen]:
    env = os.environ | {
        "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),
        # Otherwise libvips starts a thread for each core, and each keeps memory of its own.
        "VIPS_CONCURRENCY": "1",
        "MALLOC_ARENA_MAX": "1",
        # Otherwise glibc keeps freed buffers, and a job's peak memory varies by half.
        "MALLOC_MMAP_THRESHOLD_": str(4 * 2**20),
        "MALLOC_TRIM_THRESHOLD_": str(16 * 2**20),
    }
    with line:
        command = [sys.executable, "-P", "-c", MAIN, str(line.fileno())]
        process = psutil.Popen(command, stdin=DEVNULL, env=env, pass_fds=[line.fileno()])
    try:
        with suppress(OSError):  # Set by the parent, so that it covers Python's start-up.
            priority.lower(process.pid)
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()


def _is_within(queue: JobQueue, process: psutil.Process) -> bool:
    """Checks resident memory. An rlimit would count address space that is only reserved."""
    times, memory = process.cpu_times(), process.memory_info()
    return times.user + times.system <= queue.seconds and memory.rss <= queue.megabytes * 2**20
