"""Background threads that send notices.

Nothing is queued. A destination has a cursor on the log, and later entries are rendered only when
they are sent, with the permissions of that moment. So commands do no work for notices.
"""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from datetime import timedelta
from functools import partial
from threading import Event
from typing import Any, NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone

from common.threads import in_threads
from notices import discord, http_client, push
from notices.http_client import Fate, Letter, Reply
from notices.models import Destination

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
    Service(http_client.PUSH_HOSTS, push.due, push.letters),
    Service(http_client.DISCORD_HOSTS, discord.due, discord.letters),
)


def deliver(service: Service, pk: int) -> None:
    """Send all that is due at one destination, unless another worker holds its lease."""
    row = service.due().model.objects.filter(pk=pk)
    if not row.ready().update(held_until=timezone.now() + LEASE):
        return
    if (destination := row.first()) is None:
        return
    pause = timedelta(0)
    for letter in service.letters(destination):
        if not connection.in_atomic_block:
            connection.close()  # It goes back to the pool while the service takes its time.
        reply = http_client.send(service.hosts, destination.address, letter)
        if reply.fate in (Fate.DELIVERED, Fate.REFUSED):
            letter.done()
        if reply.fate == Fate.DELIVERED and letter.answered:
            letter.answered(reply.body)
        pause = _record_reply(row, destination, reply)
        if pause or destination.is_stopped or not row.update(held_until=timezone.now() + LEASE):
            break
    row.update(held_until=timezone.now() + pause)


def _record_reply(row: Any, destination: Destination, reply: Reply) -> timedelta:
    """Gives how long to wait before sending to the destination again."""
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


def in_background() -> AbstractContextManager[None]:
    """Each service has threads of its own, so that one which hangs does not hold up the other."""
    return in_threads(partial(_watch, service) for service in SERVICES if settings.SEND_NOTICES)


def _watch(service: Service, stopping: Event) -> None:
    pool = ThreadPoolExecutor(THREADS)
    at_work: dict[int, Future[None]] = {}
    while not stopping.wait(TICK_SECONDS):
        at_work = {pk: job for pk, job in at_work.items() if not job.done()}
        with _logging_errors():
            for pk in set(service.due().values_list("pk", flat=True)) - at_work.keys():
                at_work[pk] = pool.submit(_logging_errors()(deliver), service, pk)
    pool.shutdown(cancel_futures=True)


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError):
        pass  # An outage, which the requests that it fails will log.
    except Exception:
        logger.exception("Could not send notices")
    finally:
        connection.close()
