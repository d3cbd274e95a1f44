"""Checking the database at start-up, and migrating it."""

import os
import sys

import psycopg
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from play.live import listen_check
from talishar_site.hosting import autobackups, backups, locks
from talishar_site.hosting.postgres import client
from talishar_site.hosting.postgres.programs import OLDEST, NoBackups, PostgresError


def check() -> None:
    """Connect without the pool, which would wait and then hide the reason for a failure."""
    try:
        with psycopg.connect(**client.parameters()) as db:
            version = db.info.server_version // 10_000
            encoding = db.info.parameter_status("server_encoding")
            fit = encoding == "UTF8" and db.execute("SELECT WHERE lower('É') = 'é'").rowcount
        if not settings.PRIVATE_POSTGRES and listen_check.is_broken():
            _allow_for_a_pooler()
    except psycopg.Error as error:
        raise PostgresError(f"Cannot connect to the database: {error}") from error
    if version < OLDEST:
        raise PostgresError(f"Talishar needs Postgres {OLDEST} or newer, and this is {version}.")
    if not fit:
        raise PostgresError(
            "This database would mishandle accented names. Create it with: "
            "createdb --template=template0 --encoding=UTF8 --locale=C.UTF-8 NAME"
        )


def _allow_for_a_pooler() -> None:
    os.environ["TALISHAR_BEHIND_POOLER"] = "1"
    settings.BEHIND_POOLER = connection.settings_dict["DISABLE_SERVER_SIDE_CURSORS"] = True


def is_founded() -> bool:
    return "django_migrations" in connection.introspection.table_names()


def bring_up_to_date() -> None:
    with locks.held(settings.DATA_DIR / "prepare.lock"):
        if back_up_if_behind():
            print("Bringing the database up to date …", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)


def back_up_if_behind() -> bool:
    """Say whether there are migrations to apply, having backed up what they would change."""
    executor = MigrationExecutor(connection)
    behind = bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
    if behind and settings.BACKUPS_KEPT and backups.has_data():
        try:
            print(f"Backed up to {autobackups.make(autobackups.BEFORE_MIGRATION)}", file=sys.stderr)
        except NoBackups as reason:
            # Such a site has never had backups from us, and its host has other means.
            print(f"Migrating without a backup. {reason}", file=sys.stderr)
    return behind
