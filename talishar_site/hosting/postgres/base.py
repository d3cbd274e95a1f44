"""Django's backend, under the name by which it looks for one."""

import select
from typing import Any

from django.conf import settings
from django.db.backends.postgresql import base

# Planning a roll's statements, or compiling a search, takes longer than running it.
SETTINGS = "SET plan_cache_mode = force_generic_plan; SET jit = off"


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        while self.pool and _has_hung_up(connection):
            connection.close()
            self.pool.putconn(connection)
            connection = super().get_new_connection(conn_params)
        # A pooler may swap the connection beneath us, and with it all that is set here.
        if connection.prepare_threshold is None and not settings.BEHIND_POOLER:
            connection.autocommit = True
            connection.execute(SETTINGS)
            connection.prepare_threshold = 0  # Only `common.sql` has cursors that prepare.
        return connection


def _has_hung_up(connection: Any) -> bool:
    """An idle connection has nothing to read until then. Django's own check takes a round trip."""
    waiting = select.poll()
    waiting.register(connection, select.POLLIN)
    return bool(waiting.poll(0))
