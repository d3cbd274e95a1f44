"""Whether LISTEN works. Behind a pooler in transaction mode it is accepted, and hears nothing."""

from secrets import token_hex
from typing import Any

import psycopg
from django.db import connection

ECHO_SECONDS = 2
WARNING = (
    "The database passes on no notifications, as behind PgBouncer in transaction mode, so pages "
    "will ask for news every two seconds. For instant updates, point DATABASE_URL at Postgres "
    "itself or at a pool in session mode."
)


def parameters() -> dict[str, Any]:
    given = connection.get_connection_params()
    return {key: value for key, value in given.items() if key not in ("cursor_factory", "context")}


def is_broken() -> bool:
    # Not the real channel, to which a pooler's shared connection would stay subscribed.
    channel = f"echo_{token_hex(8)}"
    with psycopg.connect(autocommit=True, **parameters()) as listener:
        listener.execute(f"LISTEN {channel}")
        with psycopg.connect(autocommit=True, **parameters()) as sender:
            sender.execute(f"NOTIFY {channel}")
        return not list(listener.notifies(timeout=ECHO_SECONDS, stop_after=1))
