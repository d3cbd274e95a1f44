"""The `talishar` command and manage.py: Django's commands, with the database ready for them."""

import os
import shlex
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    CommandError,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import connection
from django.utils.timesince import timesince

from rules.refusal import Refusal
from talishar_site import environment
from talishar_site.benchmark.scratch import scratch_site
from talishar_site.hosting import autobackups, backups, database, disk, presence, server
from talishar_site.hosting.postgres import client
from talishar_site.hosting.postgres.cluster import Cluster
from talishar_site.hosting.postgres.programs import NotInstalled, PostgresError

HELP = {"help", "--help", "-h", "version", "--version"}
NO_DATABASE = {"collectstatic", "diffsettings", "findstatic"}
# Commands that may create a site's database. For any other, a missing site means a mistyped
# setting or a missing disk.
FOUNDING = {
    "benchmark",
    "createsuperuser",
    "demo",
    "loaddata",
    "makemigrations",
    "migrate",
    "restore",
    "serve",
    "shell",
    "sqlmigrate",
    "squashmigrations",
}
# Commands that migrate by themselves, or need the schema left as it is.
NO_MIGRATING = {
    "backup",
    "check",
    "dbshell",
    "makemigrations",
    "migrate",
    "restore",
    "serve",
    "showmigrations",
    "sqlmigrate",
    "squashmigrations",
}


def main() -> None:
    args = sys.argv[1:]
    if not args or (args[0].startswith("-") and args[0] not in HELP):
        args = ["serve", *args]
    os.environ["DJANGO_SETTINGS_MODULE"] = "talishar_site.settings"
    server.stop_on_signals()
    try:
        with ExitStack() as stack:
            if args[0] == "benchmark":
                stack.enter_context(scratch_site())
            command = "help" if {"-h", "--help"} & set(args) else args[0]
            _insist_on_a_site(command)
            if command == "restore":
                _insist_on_a_backup(args[1:])
            environment.make_data_dir()
            django.setup()
            if _needs_database(command):
                stack.enter_context(_database_for(command, replacing="--replace" in args))
            execute_from_command_line([environment.command(), *args])
    except NotInstalled as error:
        sys.exit(f"{error}{_way_back()}")
    except (ImproperlyConfigured, PostgresError, OSError) as error:
        full = disk.is_cause_of(error) or (isinstance(error, PostgresError) and disk.is_full())
        if isinstance(error, OSError) and not full:
            raise
        sys.exit(f"The disk is full. Make room, then try again.\n{error}" if full else str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _insist_on_a_site(command: str) -> None:
    """Before anything is written, so that a refusal leaves no half-made site behind."""
    if command == "restore" and presence.has_beacon(environment.data_dir()):
        raise ImproperlyConfigured(presence.STOP_FIRST)
    if command not in FOUNDING | NO_DATABASE | HELP | {"check"} and _has_no_cluster():
        django.setup()
        if command not in get_commands():
            execute_from_command_line([environment.command(), command])  # It says so, and exits.
        raise _no_site(str(environment.data_dir()), "TALISHAR_DATA_DIR")


def _insist_on_a_backup(args: list[str]) -> None:
    restore = load_command_class("talishar_site", "restore")
    try:
        backups.insist_sound(
            restore.create_parser(environment.command(), "restore").parse_args(args).file
        )
    except (CommandError, Refusal) as error:
        sys.exit(str(error))


def _has_no_cluster() -> bool:
    return not (os.environ.get("DATABASE_URL") or Cluster(environment.data_dir()).data.exists())


def _no_site(place: str, setting: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(
        f"There is no Talishar site in {place}, so nothing was done. Check {setting}, or start a "
        f"new site with: {environment.command()} serve"
    )


def _needs_database(command: str) -> bool:
    if command == "check" and _has_no_cluster():
        return False
    return command in get_commands().keys() - NO_DATABASE - HELP


@contextmanager
def _database_for(command: str, *, replacing: bool) -> Iterator[None]:
    with ExitStack() as stack:
        if settings.PRIVATE_POSTGRES:
            cluster = Cluster(settings.DATA_DIR)
            if command == "restore" and replacing:
                stack.enter_context(cluster.begun_again())
            if not cluster.data.exists():
                print(f"Creating a database in {settings.DATA_DIR} …", file=sys.stderr)
            stack.enter_context(cluster.running())
        stack.callback(connection.close_pool)  # type: ignore[attr-defined]
        if command != "check":
            database.check()
            if (
                command not in FOUNDING | {"dbshell", "showmigrations"}
                and not database.is_founded()
            ):
                raise _no_site("this database", "DATABASE_URL and TALISHAR_DATA_DIR")
        if command == "dbshell":
            os.environ["PATH"] = f"{client.folder()}{os.pathsep}{os.environ.get('PATH', '')}"
        if command == "migrate":
            database.back_up_if_behind()
        elif command not in NO_MIGRATING:
            database.bring_up_to_date()
        yield


def _way_back() -> str:
    if (backup := autobackups.newest()) is None:
        return ""
    return (
        f"\nOr go back {timesince(autobackups.made_at(backup))} to the last backup, on the "
        f"Postgres that you have. The old data is kept beside it:\n"
        f"  {environment.command()} restore --replace {shlex.quote(str(backup))}"
    )
