"""The process in which one job runs. It starts quickly, because it imports only what the job does.

It is sent a database's name or None, then the job. It sends any `Progress`, then an `JobResult`.
"""

import copyreg
import gc
import os
import signal
import sys
import traceback
from multiprocessing.connection import Connection
from threading import Thread
from typing import Any, NamedTuple

from rules.refusal import Refusal

_parent: "Connection[Any, Any] | None" = None


class Progress(NamedTuple):
    doing: str
    fraction: float | None = None


class JobResult(NamedTuple):
    value: Any = None
    error: Exception | None = None


def is_here() -> bool:
    return _parent is not None


def report(doing: str, fraction: float | None = None) -> None:
    """Tell whoever waits for this job how far it has come. Outside a job it does nothing."""
    if _parent:
        _parent.send(Progress(doing, fraction))


def main() -> None:
    global _parent  # noqa: PLW0603
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _parent = Connection(int(sys.argv[1]))
    gc.set_threshold(20_000)  # A job makes objects by the million, and few of them in cycles.
    try:
        if database := _parent.recv():
            _set_up_django(database)
        job = _parent.recv()
        Thread(target=_exit_with_parent, args=[_parent], daemon=True).start()
        _parent.send(JobResult(job()))
    except Exception as error:
        error.add_note(f"In the job's own process:\n{traceback.format_exc()}")
        if isinstance(error, Refusal):
            copyreg.pickle(type(error), _reduce_refusal)
        _parent.send(JobResult(error=error))


def _reduce_refusal(refusal: Refusal) -> Any:
    """Unpickling would call its `__init__`, which may wrap the message a second time."""
    return _rebuilt, (type(refusal), refusal.args), vars(refusal)


def _rebuilt(kind: type[Refusal], args: tuple[Any, ...]) -> Refusal:
    return kind.__new__(kind, *args)


def _set_up_django(database: str) -> None:
    import django
    from django.conf import settings

    ours: dict[str, Any] = settings.DATABASES["default"]
    ours["NAME"] = database
    ours["OPTIONS"].pop("pool", None)
    django.setup()
    gc.freeze()  # Otherwise each full collection would visit all of Django's objects.


def _exit_with_parent(parent: "Connection[Any, Any]") -> None:
    """Exit when the pipe closes, which means that the parent has died."""
    parent.poll(None)
    os._exit(1)
