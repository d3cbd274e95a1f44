"""How much heavy work may go on at once. docs/security.md states these figures."""

import fcntl
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from math import inf
from threading import Semaphore

from common.heavy import scratch
from rules.refusal import Refusal

POLL_SECONDS = 0.05


class Busy(Refusal):
    """Nothing was begun, and the same request may well succeed in a minute."""


@dataclass
class JobQueue:
    """Each kind of work has its own queue, so that signing in never waits for an import."""

    name: str
    at_once: int  # On the whole site, however many processes serve it.
    # The processor time and the memory at which a job's process is killed.
    seconds: float = inf
    megabytes: float = inf
    waiting: int = 100  # In each server process.
    timeout: float = 60

    def __post_init__(self) -> None:
        self._admitted = Semaphore(self.at_once + self.waiting)
        # Polling the lock files is not first come, first served, so jobs wait here before that.
        self._running = Semaphore(self.at_once)

    @contextmanager
    def turn(self) -> Iterator[None]:
        deadline = time.monotonic() + self.timeout
        with ExitStack() as held:
            for queue, seconds in ((self._admitted, 0), (self._running, self.timeout)):
                if not queue.acquire(timeout=seconds):
                    raise self._busy()
                held.callback(queue.release)
            while not any(self._take(slot, held) for slot in range(self.at_once)):
                if time.monotonic() > deadline:
                    raise self._busy()
                time.sleep(POLL_SECONDS)
            yield

    def _take(self, slot: int, held: ExitStack) -> bool:
        lock = (scratch.home() / f"{self.name}-{slot}.lock").open("a")
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            lock.close()
            return False
        held.enter_context(lock)
        return True

    def _busy(self) -> Busy:
        return Busy(f"The server is busy with other {self.name}. Try again in a minute.")


PASSWORDS = JobQueue("passwords", at_once=2)
SUMS = JobQueue("calculations", at_once=1, seconds=60, megabytes=250, waiting=20)
PICTURES = JobQueue("pictures", at_once=1, seconds=120, megabytes=400)
FILES = JobQueue("imports and exports", at_once=2, seconds=1200, megabytes=500, waiting=10)
