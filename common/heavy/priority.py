"""How heavy work gives way to play, which needs a core only briefly, but at once."""

import os
import sys

NICENESS = 10


def lower(pid: int) -> None:
    """Of a process or, on Linux, of a thread.

    Even at low priority, work keeps its core for some milliseconds after a roll asks for it, and a
    roll asks twenty times. So where it can be, it is also kept off one core.
    """
    os.setpriority(os.PRIO_PROCESS, pid, os.nice(0) + NICENESS)
    if sys.platform == "linux" and (others := sorted(os.sched_getaffinity(0))[1:]):
        os.sched_setaffinity(pid, others)


def lower_this_thread() -> None:
    """Only Linux gives each thread a priority of its own. Elsewhere, all would slow down."""
    if sys.platform == "linux":
        lower(0)
