"""Sending what is due, away from every request.

Nothing is queued. A destination has a cursor on the log, and what lies beyond it is put into words
only as it goes, for whoever may then read it. So the write path does no work for notices.
"""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from datetime import timedelta
from threading import Event, Thread
from typing import Any, NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from notices import discord, push, wire
from notices.models import Destination
from notices.wire import Fate, Letter, Reply

TICK_SECONDS = 2
THREADS = 4
# Longer than a request can take. A worker that dies keeps a destination only for this long.
LEASE = timedelta(minutes=1)
FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=15), timedelta(hours=1)
MOST_FAILURES = 80  # About three days of trying.

logger = logging.getLogger(__name__)


class Service(NamedTuple):
    hosts: re.Pattern[str]
    due: Callable[[], QuerySet[Any]]
    letters: Callable[[Any], Iterator[Letter]]


SERVICES = (
    Service(wire.PUSH_HOSTS, push.due, push.letters),
    Service(wire.DISCORD_HOSTS, discord.due, discord.letters),
)


def deliver(service: Service, pk: int) -> None:
    """All that is due at one destination, unless another worker has it."""
    row = service.due().model.objects.filter(pk=pk)
    if not row.ready().update(held_until=timezone.now() + LEASE):
        return
    if (destination := row.first()) is None:
        return
    pause = timedelta(0)
    for letter in service.letters(destination):
        if not connection.in_atomic_block:
            connection.close()  # It goes back to the pool while the service takes its time.
        reply = wire.send(service.hosts, destination.address, letter)
        if reply.fate in (Fate.DELIVERED, Fate.REFUSED):
            letter.done()
        if reply.fate == Fate.DELIVERED and letter.answered:
            letter.answered(reply.body)
        pause = _take_note(row, destination, reply)
        if pause or destination.is_stopped or not row.update(held_until=timezone.now() + LEASE):
            break
    row.update(held_until=timezone.now() + pause)


def _take_note(row: Any, destination: Destination, reply: Reply) -> timedelta:
    """Gives how long the destination is to be left alone."""
    if reply.fate == Fate.DELIVERED:
        destination.failures = 0
        row.update(failures=0, trouble="", delivered=timezone.now())
        return reply.pause
    destination.failures += 1
    if reply.fate == Fate.DEAD or destination.failures >= MOST_FAILURES:
        destination.address = ""
        row.stop(reply.trouble)
        return timedelta(0)
    row.update(failures=destination.failures, trouble=reply.trouble)
    if reply.pause or reply.fate == Fate.REFUSED:
        return reply.pause
    return min(FIRST_WAIT * (1 << min(destination.failures - 1, 10)), LONGEST_WAIT)


@contextmanager
def in_background() -> Iterator[None]:
    """Each service has threads of its own, so that one which hangs does not hold up the other."""
    stopping = Event()
    services = SERVICES if settings.SEND_NOTICES else ()
    threads = [Thread(target=_watch, args=(service, stopping)) for service in services]
    try:
        for thread in threads:
            thread.start()
        yield
    finally:
        stopping.set()
        for thread in filter(Thread.is_alive, threads):
            thread.join()


def _watch(service: Service, stopping: Event) -> None:
    pool = ThreadPoolExecutor(THREADS)
    at_work: dict[int, Future[None]] = {}
    while not stopping.wait(TICK_SECONDS):
        at_work = {pk: job for pk, job in at_work.items() if not job.done()}
        with _carrying_on():
            for pk in set(service.due().values_list("pk", flat=True)) - at_work.keys():
                at_work[pk] = pool.submit(_carrying_on()(deliver), service, pk)
    pool.shutdown(cancel_futures=True)


@contextmanager
def _carrying_on() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError):
        pass  # An outage, which the requests that it fails will log.
    except Exception:
        logger.exception("Could not send notices")
    finally:
        connection.close()
