"""pg_dump's SQL files."""

import os
import re
from pathlib import Path

from django.db import connection

# The settings come before the first table, and the sign-off after the last row.
ENDS = 4096
SETTING = re.compile(rb"^SET (\w+) = ", re.MULTILINE)
RESTRICT = re.compile(rb"^\\(?:un)?restrict \w+$", re.MULTILINE)


def is_complete(dump: Path) -> bool:
    with dump.open("rb") as file:
        file.seek(max(0, dump.stat().st_size - ENDS))
        return b"\n-- PostgreSQL database dump complete\n" in file.read()


def make_portable(dump: Path) -> None:
    """Comment out what a newer pg_dump writes and an older server or psql would stop at."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT lower(name) FROM pg_settings")
        known = {name.encode() for (name,) in cursor.fetchall()}
    with dump.open("r+b") as file:
        head = file.read(ENDS).partition(b"\nCOPY ")[0]
        lines = [found.start() for found in SETTING.finditer(head) if found[1] not in known]
        lines += [found.start() for found in RESTRICT.finditer(head)]
        tail = file.seek(max(0, dump.stat().st_size - ENDS))
        lines += [tail + found.start() for found in RESTRICT.finditer(file.read())][-1:]
        for start in lines:
            os.pwrite(file.fileno(), b"--", start)
