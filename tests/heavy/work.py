"""Jobs for the tests. They are apart so that a job's process need not import pytest."""

import os
import time

from common.heavy.child import report
from rules.refusal import Refusal


def hoard(megabytes):
    kept = b"x" * (megabytes * 2**20)
    time.sleep(60)
    return len(kept)


def spin():
    while True:
        pass


def linger(folder):
    """Says its process id in a file, and works until that file is removed."""
    report("Lingering", 0.25)
    (folder / "draft").write_text(str(os.getpid()))
    (folder / "draft").rename(folder / "pid")
    while (folder / "pid").exists():
        time.sleep(0.02)


def names():
    from accounts.models import User

    return list(User.objects.values_list("username", flat=True))


class Wordy(Refusal):
    def __init__(self, reason):
        super().__init__(f"No: {reason}.")


def refuse():
    raise Wordy("not today")
