"""Checks the id in postmaster.pid, which after a power cut may belong to any process."""

from contextlib import suppress
from pathlib import Path

import psutil

PID_FILE = "postmaster.pid"


def running_on(data: Path) -> psutil.Process | None:
    if (process := _named_in(data / PID_FILE)) is None:
        return None
    with suppress(psutil.Error, OSError):
        if process.name() == "postgres" and process.uids().real == data.stat().st_uid:
            return process if _works_in(process, data) else None
    return None


def clear_false_claims(data: Path, socket: Path) -> None:
    """Remove lock files that are empty or name another program, or Postgres would not start.

    An id that is not in use is left for Postgres, which checks that its children have gone too.
    """
    if running_on(data):
        return
    for claim in (data / PID_FILE, socket.with_name(f"{socket.name}.lock")):
        if _named_in(claim) or not _number_in(claim):
            claim.unlink(missing_ok=True)


def _works_in(process: psutil.Process, data: Path) -> bool:
    try:
        return data.samefile(process.cwd())
    except psutil.AccessDenied:  # As for root in a container. See `Cluster._spawn`.
        return any(arg == str(data) or arg.startswith("/proc/self/") for arg in process.cmdline())


def _named_in(file: Path) -> psutil.Process | None:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid) if (pid := _number_in(file)) else None
    return None


def _number_in(file: Path) -> int:
    try:
        return abs(int(file.read_bytes().split()[0]))
    except (FileNotFoundError, IndexError, ValueError):
        return 0
