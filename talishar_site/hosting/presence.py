"""Whether a server is running on this site, even if its data directory has been taken away."""

import hashlib
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.db import connection

from talishar_site.hosting import locks

APPLICATION = "talishar server"
STOP_FIRST = "Talishar is running. Stop it, then restore."


@contextmanager
def serving(data_dir: Path) -> Iterator[bool]:
    """Gives whether this is the only server."""
    os.environ["PGAPPNAME"] = APPLICATION
    with locks.held(data_dir / "serving.lock", shared=True) as lock, _socket() as beacon:
        alone = locks.take_alone(lock)
        locks.share(lock)
        with suppress(OSError):  # Another server has it, or this is not Linux.
            beacon.bind(_name(data_dir))
        yield alone


@contextmanager
def no_server(data_dir: Path) -> Iterator[bool]:
    """Gives whether there is none. If so, none can start until the block ends."""
    with locks.held(data_dir / "serving.lock", shared=True) as lock:
        yield locks.take_alone(lock) and not _in_the_database()


def has_beacon(data_dir: Path) -> bool:
    """Whether a server has bound the socket that is named after this directory."""
    with _socket() as probe:
        return not probe.connect_ex(_name(data_dir))


def _in_the_database() -> bool:
    """Whether a server is connected from another data directory or machine."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT FROM pg_stat_activity "
            "WHERE datname = current_database() AND application_name = %s",
            [APPLICATION],
        )
        return bool(cursor.rowcount)


def _socket() -> socket.socket:
    return socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)


def _name(data_dir: Path) -> str:
    """In Linux's abstract namespace, where it is no file, and lasts as long as its process."""
    return f"\0talishar-{hashlib.sha256(bytes(data_dir)).hexdigest()[:32]}"
