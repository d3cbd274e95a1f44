"""How much room the data directory has left."""

import errno
import shutil

from django.conf import settings

MB = 2**20
LOW = 1024 * MB
# Postgres stops altogether if it cannot begin its next 16 MB of write-ahead log.
FULL = 20 * MB
MESSAGE = "The server's disk is full. Tell its host."


def free() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def is_full(after: int = 0) -> bool:
    """Whether the disk is full, or would be after that many more bytes."""
    try:
        return free() - after < FULL
    except FileNotFoundError:
        return False


def is_cause_of(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    return getattr(error and error.__cause__, "sqlstate", None) == "53100"
