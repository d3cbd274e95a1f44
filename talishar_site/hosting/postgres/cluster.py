"""A private Postgres, shared by the server and any commands, and stopped by the last to leave.

It listens only on a socket in a folder that no other account can enter, so it needs no password.
"""

import hashlib
import os
import pwd
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from threading import Thread
from typing import Any
from urllib.parse import quote

import psycopg

from talishar_site.hosting import locks
from talishar_site.hosting.postgres import postmaster, programs
from talishar_site.hosting.postgres.programs import PostgresError

NAME = "talishar"
# Unlike C, these know that É and é are one letter.
LOCALE = "en_US.UTF-8" if sys.platform == "darwin" else "C.UTF-8"
LONGEST_SOCKET_FOLDER = 85
# After a crash, what is left of the old Postgres can keep a new one out for a moment.
LAUNCHES = 10
SETTINGS = (
    # In files of its own, because systemd empties /dev/shm of an account's when it logs out.
    "--dynamic_shared_memory_type=mmap",
    "--wal_buffers=16MB",  # With the usual 4, an import keeps stopping to write them out.
)


class Cluster:
    def __init__(self, data_dir: Path, *, durable: bool = True) -> None:
        self.data_dir = data_dir
        self.durable = durable
        self.home = data_dir / "postgres"
        self.data = self.home / "data"
        self.log = data_dir / "postgres.log"
        self.sockets = self.home
        # To libpq, a comma separates two hosts.
        if len(bytes(self.home)) > LONGEST_SOCKET_FOLDER or "," in str(self.home):
            self.sockets = Path(f"/tmp/{NAME}-{hashlib.sha256(bytes(self.home)).hexdigest()[:16]}")
        self._socket = self.sockets / ".s.PGSQL.5432"

    def url(self, database: str = NAME) -> str:
        return f"postgres://{NAME}@/{database}?host={quote(str(self.sockets))}&port=5432"

    @contextmanager
    def running(self) -> Iterator[None]:
        with locks.held(self.data_dir / "postgres-users.lock", shared=True) as users:
            try:
                self.start()
                yield
            finally:
                if locks.take_alone(users):
                    self.stop()

    def start(self) -> None:
        with locks.held(self.data_dir / "postgres-start.lock"):
            if not self.data.exists():
                self._create()
            if not self.answers():
                if self._is_past_help():
                    self.stop()
                self._launch()
            with psycopg.connect(self.url("postgres"), autocommit=True) as db:
                if not db.execute("SELECT FROM pg_database WHERE datname = %s", [NAME]).rowcount:
                    db.execute(f"CREATE DATABASE {NAME}")

    def stop(self) -> None:
        if postmaster.running_on(self.data):
            self._spawn("pg_ctl", "stop", "-D", self.data, "-m", "fast").wait()
        if self.sockets != self.home:
            with suppress(OSError):
                self.sockets.rmdir()

    def answers(self) -> bool:
        return self._connection_error() is None

    @contextmanager
    def begun_again(self) -> Iterator[None]:
        """Set aside data that the host's Postgres cannot read, unless the block fails."""
        if self._version() is None or programs.can_read(self._version()):
            yield
            return
        aside = self.home / f"data-{self._version()}-{int(time.time())}"
        if postmaster.running_on(self.data):
            raise PostgresError(f"Postgres is still running on {self.data}. Stop it first.")
        self.data.rename(aside)
        try:
            yield
        except BaseException:
            shutil.rmtree(self.data, ignore_errors=True)
            aside.rename(self.data)
            raise
        print(f"The old Postgres's data is kept in {aside}.", file=sys.stderr)

    def _connection_error(self) -> str | None:
        self._make_private(self.sockets)
        try:
            psycopg.connect(self.url("postgres"), connect_timeout=5).close()
        except psycopg.OperationalError as error:
            return str(error)
        return None

    def _is_past_help(self) -> bool:
        """Whether it has lost its socket or its shared memory, and will never answer again."""
        return not self._socket.exists() or "shared memory" in (self._connection_error() or "")

    def _version(self) -> int | None:
        return int((self.data / "PG_VERSION").read_text()) if self.data.exists() else None

    def _create(self) -> None:
        self._make_private(self.home)
        # Made aside, so that an interrupted first start leaves nothing half-made behind.
        draft = self.home / "draft"
        shutil.rmtree(draft, ignore_errors=True)
        options = ["-U", NAME, "-A", "trust", "-E", "UTF8", "--locale", LOCALE]
        initdb = self._spawn("initdb", "-D", draft, *options, *([] if self.durable else ["-N"]))
        try:
            if initdb.wait():
                raise self._failure("create its data")
        finally:
            initdb.terminate()
            initdb.wait()
        draft.rename(self.data)

    def _launch(self) -> None:
        options = ["-D", self.data, "-k", self.sockets, "-p", "5432", "-h", "", *SETTINGS]
        self._make_private(self.sockets)
        for _ in range(LAUNCHES):
            postmaster.clear_false_claims(self.data, self._socket)
            postgres = self._spawn("postgres", *options, *([] if self.durable else ["-F"]))
            # Reap it when it ends: a zombie's process id would keep its data locked.
            Thread(target=postgres.wait, daemon=True).start()
            try:
                while postgres.returncode is None:
                    if self.answers():
                        return
                    time.sleep(0.05)
            except BaseException:
                postgres.terminate()
                raise
            time.sleep(0.5)
            if self.answers():
                return
        raise self._failure("start")

    def _failure(self, what: str) -> PostgresError:
        last = self.log.read_text(errors="replace").splitlines()[-4:]
        return PostgresError("\n".join([f"Postgres could not {what}. {self.log} ends:", *last]))

    def _make_private(self, folder: Path) -> None:
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.lstat().st_uid == 0 and self._account and not folder.is_symlink():
            os.chown(folder, self._account.pw_uid, self._account.pw_gid)
        if folder.lstat().st_uid != (self._account.pw_uid if self._account else os.geteuid()):
            raise PostgresError(f"{folder} belongs to another account, so Postgres cannot use it.")
        folder.chmod(0o700)

    @cached_property
    def _account(self) -> pwd.struct_passwd | None:
        """Whom to run Postgres as, if we are root, which it refuses to be."""
        if os.geteuid() != 0:
            return None
        if self.data.exists() and self.data.stat().st_uid != 0:
            return pwd.getpwuid(self.data.stat().st_uid)
        with suppress(KeyError):
            return pwd.getpwnam("postgres")
        return pwd.getpwnam("nobody")

    @cached_property
    def _programs(self) -> Path:
        return programs.server(self._version())

    def _spawn(self, program: str, *args: object) -> subprocess.Popen[bytes]:
        how: dict[str, Any] = {}
        if self._account:
            how = {"user": self._account.pw_uid, "group": self._account.pw_gid, "extra_groups": []}
        self.log.touch(mode=0o600)
        with self.log.open("ab") as log, ExitStack() as stack:
            home = self.home
            if programs.out_of_reach(home):
                # Only root may enter its parents, so Postgres goes in through an open descriptor.
                opened = os.open(home, os.O_RDONLY)
                stack.callback(os.close, opened)
                home, how["pass_fds"] = Path(f"/proc/self/fd/{opened}"), [opened]
            return subprocess.Popen(
                [self._programs / program, *(self._through(home, arg) for arg in args)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C"},
                # Ctrl-C must reach us alone, so that requests finish before Postgres stops.
                start_new_session=True,
                **how,
            )

    def _through(self, home: Path, arg: object) -> str:
        if isinstance(arg, Path) and arg.is_relative_to(self.home):
            return str(home / arg.relative_to(self.home))
        return str(arg)
