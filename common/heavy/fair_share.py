"""No campaign, and no address, gets more than a share of a server process.

A request past its share waits here, holding nothing. Otherwise one crowd would take every pooled
connection, and other tables' rolls would compete with ten threads for the interpreter.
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
PATIENCE_SECONDS = 60


@dataclass
class _Share:
    held: ExitStack = field(default_factory=ExitStack)
    campaign_id: int | None = None
    # Of the transactions open as the request began, which only a test has.
    depth: int = field(default_factory=lambda: len(connection.atomic_blocks))


_share: ContextVar[_Share | None] = ContextVar("share", default=None)
_queues: WeakValueDictionary[Hashable, Semaphore] = WeakValueDictionary()
_queues_lock = Lock()


class ShareMiddleware:
    """List it before any middleware whose `process_view` uses the database."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        token = _share.set(share := _Share())
        try:
            with share.held:
                return self.get_response(request)
        finally:
            _share.reset(token)

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> None:
        share = _share.get()
        assert share
        share.campaign_id = kwargs.get("campaign_id")
        # Reading queues apart from writing, so that a table's pages do not hold up its own rolls.
        whose = share.campaign_id or (request.META.get("REMOTE_ADDR"), view)
        share.held.enter_context(_turn((whose, request.method == "POST")))


def in_a_transaction() -> bool:
    share = _share.get()
    return share is not None and len(connection.atomic_blocks) > share.depth


def trade_for(queue: JobQueue) -> None:
    """A campaign's heavy work holds up none of its play, and cannot fill the queue by itself.

    An address keeps its share, so guesses at a password are counted as they fail.
    """
    if (share := _share.get()) and share.campaign_id:
        share.held.close()
        share.held.enter_context(_turn((share.campaign_id, queue.name)))


@contextmanager
def _turn(whose: Hashable) -> Iterator[None]:
    with _queues_lock:
        queue = _queues.setdefault(whose, Semaphore(AT_ONCE))
    if not queue.acquire(timeout=PATIENCE_SECONDS):
        raise Busy("The server is busy. Try again in a minute.")
    try:
        yield
    finally:
        queue.release()
