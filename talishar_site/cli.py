"""The `talishar` command and manage.py: Django's commands, with the database running."""

import os
import sys
from contextlib import ExitStack

from django.conf import settings
from django.core.management import execute_from_command_line

from talishar_site import environment
from talishar_site.postgres.cluster import Cluster


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "talishar_site.settings")
    folder = environment.make_data_dir()
    with ExitStack() as stack:
        if settings.PRIVATE_POSTGRES:
            stack.enter_context(Cluster(folder).running())
        execute_from_command_line(sys.argv)
