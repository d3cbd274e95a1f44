"""Prepares each database connection as Django takes it from the pool."""

import select
from typing import Any

from django.conf import settings

# Planning a roll's statements, or compiling a search, takes longer than running it.
SETTINGS = "SET plan_cache_mode = force_generic_plan; SET jit = off"


def prepare(connection: Any, **kwargs: Any) -> None:
    raw = connection.connection
    if "pool" in connection.settings_dict["OPTIONS"] and _has_hung_up(raw):
        raw.close()  # So that the pool discards it.
        connection.close()
        connection.cursor().close()  # This takes another, and calls us again.
    # PgBouncer may swap the connection between transactions, and settings would be lost.
    elif raw.prepare_threshold is None and not settings.BEHIND_POOLER:
        raw.execute(SETTINGS)
        raw.prepare_threshold = 0  # Only `common.sql` has cursors that prepare statements.


def _has_hung_up(connection: Any) -> bool:
    """An idle connection is readable only once it is closed. Django's check takes a round trip."""
    waiting = select.poll()
    waiting.register(connection, select.POLLIN)
    return bool(waiting.poll(0))
