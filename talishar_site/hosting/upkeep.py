"""What the server does for itself, so that the host needs no cron job and no administrator."""

import hashlib
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from threading import Event

from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.management import call_command
from django.db import connection

from campaigns import idempotency
from common.heavy import scratch
from common.threads import in_threads
from notices import outbox
from talishar_site.hosting import autobackups, backups, locks, media
from talishar_site.hosting.postgres.cluster import Cluster

log = logging.getLogger(__name__)


def collect_static() -> None:
    """Hash and compress the static files. That takes seconds, so only when one has changed."""
    digest = hashlib.sha256()
    for finder in finders.get_finders():
        for name, storage in sorted(finder.list([]), key=lambda found: found[0]):
            digest.update(name.encode() + Path(storage.path(name)).read_bytes())
    stamp = Path(settings.STATIC_ROOT, ".sources")
    with locks.held(settings.DATA_DIR / "prepare.lock"):
        if not stamp.exists() or stamp.read_text() != digest.hexdigest():
            call_command("collectstatic", interactive=False, verbosity=0)
            stamp.write_text(digest.hexdigest())


def revive_postgres() -> None:
    cluster = Cluster(settings.DATA_DIR)
    # If the data has gone, say with its disk, an empty database would only hide that.
    if cluster.data.exists() and not cluster.answers():
        log.warning("Postgres is not answering. Starting it again.")
        cluster.start()


def clear_up(grace: timedelta) -> None:
    """What a killed upload, backup or restore has left behind."""
    scratch.sweep()
    scratch.sweep(settings.DATA_DIR, backups.RESTORING)
    if autobackups.folder().exists():
        scratch.sweep(autobackups.folder(), backups.BACKING_UP)
    media.tidy(grace)


def chores() -> None:
    try:
        call_command("clearsessions")
        idempotency.forget_old()
        with locks.held(settings.DATA_DIR / "prepare.lock"):
            clear_up(grace=timedelta(hours=6))
            autobackups.daily()
    finally:
        connection.close()


@contextmanager
def in_background() -> Iterator[None]:
    loops = [partial(_repeat, chores, 15 * 60)]
    if settings.PRIVATE_POSTGRES:
        loops.append(partial(_repeat, revive_postgres, 2))
    with in_threads(loops), outbox.in_background():
        yield


def _repeat(job: Callable[[], None], seconds: float, stopping: Event) -> None:
    while not stopping.is_set():
        try:
            job()
        except Exception as error:
            log.error("%s failed, and will be tried again: %s", job.__name__, error)
        stopping.wait(seconds)
