"""An import's errors. The file is blamed only if a check says what is wrong with it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, OperationalError

from rules.refusal import Refusal
from transfer.upgrades.files import Misshapen

# Postgres's codes for a repeated key, a broken constraint, and a value that its column cannot hold.
BAD_ROWS = {"23505", "23514", "22001", "22003"}
# Failures of the machine have their own messages, which say whether to try again.
MACHINE = (OSError, MemoryError, OperationalError, InterfaceError)

logger = logging.getLogger(__name__)


class BadData(Exception):
    """What a check found wrong. The caller adds where in the file it is."""


class Damaged(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__(f"That file is damaged: {reason[:300].rstrip('.')}.")


class TooLarge(Refusal):
    def __init__(self, what: str, limit: str) -> None:
        super().__init__(f"That file is too large: the limit on {what} is {limit}.")


@contextmanager
def explaining_errors() -> Iterator[None]:
    """Wrap a whole import, to log unexpected errors and turn them into a refusal."""
    try:
        yield
    except (Refusal, *MACHINE):
        raise
    except (Misshapen, BadData) as error:
        raise Damaged(str(error)) from error
    except Exception as error:
        logger.exception("An import failed.")
        raise Refusal(
            "Talishar failed through a fault of its own, so nothing was imported. Keep the file, "
            "and tell the host: the server's log has the details."
        ) from error


@contextmanager
def inserting(file: str) -> Iterator[None]:
    """Report a violated database constraint as damage to this file."""
    try:
        yield
    except DatabaseError as error:
        found = getattr(error.__cause__, "diag", None)
        # A row's id does not come from the file.
        if found and found.sqlstate in BAD_ROWS and "_pkey" not in (found.constraint_name or ""):
            raise Damaged(f"{file} has rows that contradict each other") from error
        raise
