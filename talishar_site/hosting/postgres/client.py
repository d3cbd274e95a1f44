"""Running Postgres's own tools against the site's database."""

import os
import subprocess
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from psycopg.conninfo import make_conninfo

from talishar_site.hosting.postgres import programs
from talishar_site.hosting.postgres.programs import NoBackups, PostgresError


def parameters() -> dict[str, Any]:
    """What libpq needs to connect, without what Django adds for psycopg."""
    given = connection.get_connection_params()
    return {key: value for key, value in given.items() if isinstance(value, str | int)}


def folder() -> Path:
    return programs.clients(connection.get_database_version()[0])


def run(tool: str, *args: str | Path) -> None:
    if settings.BEHIND_POOLER:
        # They empty the search path for their session, and a pooler would lend that to the site.
        raise NoBackups(
            "Backups cannot pass through a pooler in transaction mode. Run backup and restore with "
            "DATABASE_URL pointing at Postgres itself."
        )
    where = parameters()
    # Other accounts can read a command line.
    secret = {"PGPASSWORD": where.pop("password")} if "password" in where else {}
    done = subprocess.run(
        [folder() / tool, "--no-password", "--dbname", make_conninfo(**where), *args],
        env=os.environ | secret,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise PostgresError(f"{tool} failed: {done.stderr.strip()}")
