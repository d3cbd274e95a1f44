"""Limits how many requests of one campaign, or one address, a process runs at once.

The rest wait here, with no database connection. Otherwise one busy campaign would empty the pool,
and other campaigns' rolls would compete with ten threads for the GIL.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from threading import Lock, Semaphore
from typing import Any
from weakref import WeakValueDictionary

from django.db import connection
from django.http import HttpRequest, HttpResponseBase

from common.heavy.queues import Busy, JobQueue

AT_ONCE = 2
TIMEOUT_SECONDS = 60


@dataclass
class _Share:
    request: HttpRequest
    held: ExitStack = field(default_factory=ExitStack)
    campaign_id: int | None = None
    # How many atomic blocks were open as the request began. Only tests have any.
    depth: int = field(default_factory=lambda: len(connection.atomic_blocks))


_share: ContextVar[_Share | None] = ContextVar("share", default=None)
_queues: WeakValueDictionary[Hashable, Semaphore] = WeakValueDictionary()
_queues_lock = Lock()


class FairShareMiddleware:
    """List it before any middleware whose `process_view` uses the database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        token = _share.set(share := _Share(request))
        try:
            with share.held:
                return self.get_response(request)
        finally:
            _share.reset(token)

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        share = _share.get()
        assert share
        share.campaign_id = kwargs.get("campaign_id")
        # Reads and writes queue separately, so that a table's pages do not hold up its rolls.
        whose = share.campaign_id or (request.META.get("REMOTE_ADDR"), view)
        share.held.enter_context(_turn((whose, request.method == "POST")))


def current_request() -> HttpRequest | None:
    """So that a form or a command can start a job without being passed the request."""
    return share.request if (share := _share.get()) else None


def in_a_transaction() -> bool:
    share = _share.get()
    return share is not None and len(connection.atomic_blocks) > share.depth


def move_to(queue: JobQueue) -> None:
    """Swap a campaign's request slot for one in this queue, so that heavy work blocks no play.

    An address keeps its slot, so that it cannot queue guesses faster than they are counted.
    """
    if (share := _share.get()) and share.campaign_id:
        share.held.close()
        share.held.enter_context(_turn((share.campaign_id, queue.name)))


@contextmanager
def _turn(whose: Hashable) -> Iterator[None]:
    with _queues_lock:
        queue = _queues.setdefault(whose, Semaphore(AT_ONCE))
    if not queue.acquire(timeout=TIMEOUT_SECONDS):
        raise Busy("The server is busy. Try again in a minute.")
    try:
        yield
    finally:
        queue.release()
