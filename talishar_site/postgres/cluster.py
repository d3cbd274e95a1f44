"""A private Postgres, shared by the server and any commands, and stopped by the last to leave."""

import fcntl
import hashlib
import os
import pwd
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg

from talishar_site.postgres import programs
from talishar_site.postgres.programs import PostgresError

ROLE = "talishar"
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
LONGEST_SOCKET_FOLDER = 85
START_SECONDS = 120


class Cluster:
    def __init__(self, home: Path, *, durable: bool = True) -> None:
        self.home = home / "postgres"
        self.data = self.home / "data"
        self.log = home / "postgres.log"
        self.durable = durable
        self.sockets = self.home
        if len(bytes(self.home)) > LONGEST_SOCKET_FOLDER:
            self.sockets = Path(f"/tmp/talishar-{hashlib.sha256(bytes(home)).hexdigest()[:16]}")

    def url(self, database: str = ROLE) -> str:
        return f"postgres://{ROLE}@/{database}?host={quote(str(self.sockets))}&port=5432"

    @contextmanager
    def running(self) -> Iterator[None]:
        with (self.home.parent / "postgres-users.lock").open("w") as users:
            fcntl.flock(users, fcntl.LOCK_SH)
            try:
                self.start()
                yield
            finally:
                with suppress(BlockingIOError):
                    fcntl.flock(users, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    self.stop()

    def start(self) -> None:
        with (self.home.parent / "postgres-start.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.data.exists():
                self._create()
            if not self.answers():
                self._launch()
            with psycopg.connect(self.url("postgres"), autocommit=True) as db:
                if not db.execute("SELECT FROM pg_database WHERE datname = %s", [ROLE]).rowcount:
                    db.execute(f"CREATE DATABASE {ROLE}")

    def stop(self) -> None:
        if self.data.exists():
            self._spawn("pg_ctl", "stop", "-D", self.data, "-m", "fast").wait()

    def answers(self) -> bool:
        try:
            psycopg.connect(self.url("postgres"), connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def _create(self) -> None:
        self._make_private(self.home)
        draft = self.home / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        options = ["-U", ROLE, "-A", "trust", "-E", "UTF8", "--locale", LOCALE]
        if not self.durable:
            options.append("--no-sync")
        if self._spawn("initdb", "-D", draft, *options).wait():
            raise PostgresError("Postgres could not create its data:\n" + self.log.read_text())
        draft.rename(self.data)

    def _launch(self) -> None:
        self._make_private(self.sockets)
        options = ["-k", f'"{self.sockets}"', "-p", "5432", "-h", ""]
        if not self.durable:
            options.append("-F")
        postgres = self._spawn("postgres", "-D", self.data, *options)
        deadline = time.monotonic() + START_SECONDS
        while not self.answers():
            if postgres.poll() is not None or time.monotonic() > deadline:
                raise PostgresError("Postgres did not start:\n" + self.log.read_text()[-1000:])
            time.sleep(0.05)

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        if self._account:
            os.chown(folder, self._account.pw_uid, self._account.pw_gid)

    @cached_property
    def _account(self) -> pwd.struct_passwd | None:
        if os.geteuid() != 0:
            return None
        with suppress(KeyError):
            return pwd.getpwnam("postgres")
        return pwd.getpwnam("nobody")

    @cached_property
    def _programs(self) -> Path:
        version = int((self.data / "PG_VERSION").read_text()) if self.data.exists() else None
        return programs.find(version).folder

    def _spawn(self, program: str, *args: str | Path) -> subprocess.Popen[bytes]:
        who: dict[str, Any] = {}
        if self._account:
            who = {"user": self._account.pw_uid, "group": self._account.pw_gid, "extra_groups": []}
        with self.log.open("ab") as log:
            return subprocess.Popen(
                [self._programs / program, *args],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                start_new_session=True,
                **who,
            )
