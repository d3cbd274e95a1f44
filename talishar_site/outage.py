"""Telling a database that is down from a fault of ours."""

import logging

from django.db import InterfaceError, OperationalError

# SQLSTATE classes: a lost connection, exhausted resources, a server shutting down or starting.
STATES = ("08", "53", "57P")


def is_outage(error: BaseException | None) -> bool:
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    state: str | None = getattr(error.__cause__, "sqlstate", None)
    return state is None or state.startswith(STATES)


class OneLine(logging.Filter):
    """An outage fails every request, and a traceback for each would bury its cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and is_outage(record.exc_info[1]):
            record.msg = f"{record.getMessage()} (the database is not answering)"
            record.args = record.exc_info = record.exc_text = None
        return True
