"""Whose fault a failed import is. It is the file's only if a check says what is wrong with it."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, InterfaceError, OperationalError

from rules.refusal import Refusal
from transfer.upgrades.files import Misshapen

# Postgres's codes for a repeated key, a broken constraint, and a value that its column cannot hold.
BAD_ROWS = {"23505", "23514", "22001", "22003"}
# These have messages of their own, which say whether to try again.
MACHINE = (OSError, MemoryError, OperationalError, InterfaceError)

logger = logging.getLogger(__name__)


class Invalid(Exception):
    """What a check found wrong. Its caller knows where in the file that is."""


class Damaged(Refusal):
    def __init__(self, reason: str) -> None:
        super().__init__(f"That file is damaged: {reason[:300].rstrip('.')}.")


class TooLarge(Refusal):
    def __init__(self, what: str, limit: str) -> None:
        super().__init__(f"That file is too large: the limit on {what} is {limit}.")


@contextmanager
def owning_up() -> Iterator[None]:
    """Around a whole import, for any error that no check raised."""
    try:
        yield
    except (Refusal, *MACHINE):
        raise
    except (Misshapen, Invalid) as error:
        raise Damaged(str(error)) from error
    except Exception as error:
        logger.exception("An import failed.")
        raise Refusal(
            "Talishar failed through a fault of its own, so nothing was imported. Keep the file, "
            "and tell the host: the server's log has the details."
        ) from error


@contextmanager
def inserting(file: str) -> Iterator[None]:
    """The database's constraints are checks too, while the rows that it is given are the file's."""
    try:
        yield
    except DatabaseError as error:
        found = getattr(error.__cause__, "diag", None)
        # A row's id does not come from the file.
        if found and found.sqlstate in BAD_ROWS and "_pkey" not in (found.constraint_name or ""):
            raise Damaged(f"{file} has rows that contradict each other") from error
        raise
