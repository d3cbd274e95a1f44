"""Making the database fit to use."""

import sys

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from talishar_site import backups, locks
from talishar_site.postgres import client
from talishar_site.postgres.programs import OLDEST, PostgresError


def check() -> None:
    """Connect without the pool, which would wait and then hide the reason for a failure."""
    try:
        with psycopg.connect(**client.parameters()) as db:
            version = db.info.server_version // 10_000
            encoding = db.info.parameter_status("server_encoding")
            fit = encoding == "UTF8" and db.execute("SELECT WHERE lower('É') = 'é'").rowcount
    except psycopg.Error as error:
        raise PostgresError(f"Cannot connect to the database: {error}") from error
    if version < OLDEST:
        raise PostgresError(f"Talishar needs Postgres {OLDEST} or newer, and this is {version}.")
    if not fit:
        raise PostgresError(
            "This database would mishandle accented names. Create it with: "
            "createdb --template=template0 --encoding=UTF8 --locale=C.UTF-8 NAME"
        )


def bring_up_to_date() -> None:
    with locks.held(settings.DATA_DIR / "prepare.lock"):
        if back_up_if_behind():
            print("Bringing the database up to date …", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)


def back_up_if_behind() -> bool:
    """Say whether there are migrations to apply, having backed up what they would change."""
    executor = MigrationExecutor(connection)
    behind = bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
    if behind and settings.PRIVATE_POSTGRES and backups.has_data():
        print(f"Backed up to {backups.automatic('before-migration')}", file=sys.stderr)
    return behind
