"""The `talishar` command and manage.py: Django's commands, with the database ready for them."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import connection

from talishar_site import database, environment, server
from talishar_site.benchmark.scratch import scratch_site
from talishar_site.postgres import client
from talishar_site.postgres.cluster import Cluster
from talishar_site.postgres.programs import PostgresError

HELP = {"help", "--help", "-h", "version", "--version"}
NO_DATABASE = {"collectstatic", "diffsettings", "findstatic"}
# These see to the schema themselves, or must find it as it is.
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
            environment.make_data_dir()
            django.setup()
            if args[0] in get_commands().keys() - NO_DATABASE and not {"-h", "--help"} & set(args):
                stack.enter_context(_database_for(args[0]))
            execute_from_command_line([environment.command(), *args])
    except (ImproperlyConfigured, PostgresError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


@contextmanager
def _database_for(command: str) -> Iterator[None]:
    with ExitStack() as stack:
        if settings.PRIVATE_POSTGRES:
            cluster = Cluster(settings.DATA_DIR)
            if not cluster.data.exists():
                print(f"Creating a database in {settings.DATA_DIR} …", file=sys.stderr)
            stack.enter_context(cluster.running())
        stack.callback(connection.close_pool)  # type: ignore[attr-defined]
        if command != "check":
            database.check()
        if command == "dbshell":
            os.environ["PATH"] = f"{client.folder()}{os.pathsep}{os.environ.get('PATH', '')}"
        if command == "migrate":
            database.back_up_if_behind()
        elif command not in NO_MIGRATING:
            database.bring_up_to_date()
        yield
