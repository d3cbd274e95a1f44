"""How the event loop starts work in threads: one job at a time, while each is quick.

Threads that compete for the GIL pass it round at every query. With eight, that was a third of
a worker's time, and seventy that began together held up a roll for seconds.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar, copy_context
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.db import connection
from django.http import HttpRequest, HttpResponseBase

T = TypeVar("T")
Respond = Callable[[HttpRequest], HttpResponseBase]

MOST_THREADS = 500
# About the time between a roll and the update that follows it.
GAP_SECONDS = 0.003
# The longest that one page waits for rolls, in all.
LONGEST_YIELD_SECONDS = 0.25

_threads = ThreadPoolExecutor(MOST_THREADS)
_is_playing = ContextVar("is_playing", default=False)


class Scheduler:
    def __init__(self, seconds: float) -> None:
        """After `seconds`, the next job starts even if this one is still running."""
        self._seconds, self._turn = seconds, asyncio.Lock()
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()
        self._running, self._last_ended = 0, 0.0

    @property
    def is_busy(self) -> bool:
        return bool(self._running) or time.monotonic() < self._last_ended + GAP_SECONDS

    async def take(self, whose: Hashable, begin: Callable[[], Awaitable[T]]) -> T:
        """Run a job in its turn. For fairness, only one job for each `whose` is in line."""
        self._running += 1
        try:
            async with self._queues.setdefault(whose, asyncio.Lock()), self._turn:
                job = asyncio.ensure_future(begin())
                await asyncio.wait([job], timeout=self._seconds)
            return await job
        finally:
            self._running, self._last_ended = self._running - 1, time.monotonic()

    async def run(self, whose: Hashable, function: Callable[..., T], *args: Any) -> T:
        """In a thread, which holds no connection between jobs."""

        def job() -> T:
            _is_playing.set(True)
            try:
                return function(*args)
            finally:
                connection.close()

        context = copy_context()
        return await self.take(
            whose, lambda: asyncio.wrap_future(_threads.submit(context.run, job))
        )


# Rolls, and the updates that follow them.
play = Scheduler(0.05)
# Every other request, for long enough to reach its place in `common.heavy.fair_share`.
pages = Scheduler(0.01)


def middleware(get_response: Respond) -> Respond:
    """Pause a page while a roll runs: at its start, and at each query outside a transaction."""

    def respond(request: HttpRequest) -> HttpResponseBase:
        if _is_playing.get():
            return get_response(request)
        pauses = iter(range(round(LONGEST_YIELD_SECONDS / GAP_SECONDS)))

        def stand_aside() -> None:
            while play.is_busy and next(pauses, None) is not None:
                time.sleep(GAP_SECONDS)

        def query(execute: Callable[..., Any], *args: Any) -> Any:
            if not connection.in_atomic_block:
                stand_aside()
            return execute(*args)

        stand_aside()
        with connection.execute_wrapper(query):
            return get_response(request)

    return respond
