"""Locks between the processes that share a data directory. They die with their holder."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO


@contextmanager
def held(path: Path, *, shared: bool = False) -> Iterator[IO[str]]:
    path.touch(mode=0o600)
    with path.open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield lock


def take_alone(lock: IO[str]) -> bool:
    """Make a shared lock exclusive, if nobody else holds it."""
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def share(lock: IO[str]) -> None:
    """Make it shared again. Call it even if `take_alone` failed, since that releases the lock."""
    fcntl.flock(lock, fcntl.LOCK_SH)
