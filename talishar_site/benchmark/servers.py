"""Servers in processes of their own, on loopback and on this process's database."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from django.conf import settings
from django.db import connection

from talishar_site.hosting.postgres import postmaster
from talishar_site.hosting.postgres.cluster import Cluster

HOST = "127.0.0.1"
ROOT = Path(__file__).resolve().parents[2]
START_SECONDS = 30


@dataclass(frozen=True)
class Server:
    port: int
    pid: int

    @property
    def host(self) -> str:
        return f"{HOST}:{self.port}"

    def cpu_seconds(self) -> float:
        """Its own, without Postgres's."""
        return sum(psutil.Process(self.pid).cpu_times()[:2])

    def kilobytes(self) -> int:
        """Resident memory, its workers' and its jobs' included."""
        return _kilobytes(psutil.Process(self.pid), lambda each: each.memory_info().rss)


def postgres_kilobytes() -> int:
    """Its processes share most of theirs, which on Linux is counted once."""

    def own_part(process: psutil.Process) -> int:
        try:
            return int(process.memory_full_info().pss)
        except (AttributeError, psutil.AccessDenied):
            return process.memory_info().rss

    postgres = postmaster.running_on(Cluster(settings.DATA_DIR).data)
    return _kilobytes(postgres, own_part) if postgres else 0


def _kilobytes(parent: psutil.Process, size: Callable[[psutil.Process], int]) -> int:
    total = 0
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            total += size(process)
    return total // 1000


def talishar(workers: int = 1) -> AbstractContextManager[Server]:
    """As `serve` runs it, less the daily backup."""
    run = f"run({HOST!r}, int(sys.argv[1]), {workers})"
    return _running("-c", f"import sys; from talishar_site.hosting.server import run; {run}")


def floor() -> AbstractContextManager[Server]:
    return _running("-m", "talishar_site.benchmark.floor")


@contextmanager
def _running(*program: str) -> Iterator[Server]:
    with socket.create_server((HOST, 0)) as free:
        port = free.getsockname()[1]
    database = Cluster(settings.DATA_DIR).url(str(connection.settings_dict["NAME"]))
    env = os.environ | {"DATABASE_URL": database}
    with subprocess.Popen([sys.executable, *program, str(port)], cwd=ROOT, env=env) as process:
        try:
            _wait_for(port)
            yield Server(port, process.pid)
        finally:
            process.terminate()


def _wait_for(port: int) -> None:
    for _ in range(START_SECONDS * 20):
        with socket.socket() as probe:
            if not probe.connect_ex((HOST, port)):
                return
        time.sleep(0.05)
    raise TimeoutError("A server did not start.")
