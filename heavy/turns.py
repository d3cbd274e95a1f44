"""Where the event loop has its quick jobs done: rolls, and the updates that follow them.

Threads that all want the interpreter pass it round at every query, which was a third of a busy
worker's time. So these jobs queue, and the first to come is done before the next begins.
"""

import asyncio
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from django.db import connection

T = TypeVar("T")

# A job that takes longer, as when it waits for a lock, is left to finish beside the next.
TURN_SECONDS = 0.05
MOST_THREADS = 500


class Turns:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(MOST_THREADS)
        self._turn = asyncio.Lock()
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    async def run(self, whose: Hashable, function: Callable[..., T], *args: Any) -> T:
        """However many jobs someone has, only one of them stands in the queue."""

        def job() -> T:
            try:
                return function(*args)
            finally:
                connection.close()

        async with self._queues.setdefault(whose, asyncio.Lock()), self._turn:
            done = asyncio.wrap_future(self._threads.submit(copy_context().run, job))
            await asyncio.wait([done], timeout=TURN_SECONDS)
        return await done


play = Turns()
