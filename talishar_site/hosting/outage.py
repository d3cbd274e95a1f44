"""Telling outages, such as a full disk or a stopped database, from bugs."""

import logging

import psycopg
from django.db import InterfaceError, OperationalError
from psycopg_pool import PoolTimeout

from common.heavy.queues import Busy
from talishar_site.hosting import disk
from talishar_site.hosting.postgres import client

# SQLSTATE classes: a lost connection, exhausted resources, a server shutting down or starting.
STATES = ("08", "53", "57P")
BUSY = "The server is busy. Try again in a moment."
DOWN = "The database is not answering. Try again in a moment."


def explain(error: BaseException | None) -> str | None:
    """What to tell people, if trying again later may work."""
    if isinstance(error, Busy):
        return str(error)
    if disk.is_cause_of(error):
        return disk.MESSAGE
    if not isinstance(error, OperationalError | InterfaceError):
        return None
    state: str | None = getattr(error.__cause__, "sqlstate", None)
    if state and not state.startswith(STATES):
        return None
    if disk.is_full():
        return disk.MESSAGE
    return BUSY if isinstance(error.__cause__, PoolTimeout) and _answers() else DOWN


def _answers() -> bool:
    """The pool times out alike when the database is down and when every connection is in use."""
    where = client.parameters()
    where["connect_timeout"] = 2
    try:
        psycopg.connect(**where).close()
    except psycopg.Error:
        return False
    return True


class OneLine(logging.Filter):
    """An outage fails every request, and a traceback for each would bury its cause."""

    def filter(self, record: logging.LogRecord) -> bool:
        if record.exc_info and (cause := explain(record.exc_info[1])):
            record.msg = f"{record.getMessage()} ({cause})"
            record.args = record.exc_info = record.exc_text = None
        return True
