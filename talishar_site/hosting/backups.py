"""A backup is one zip file: a manifest, the database as SQL, and the uploaded images."""

import errno
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from common.heavy import scratch
from rules.refusal import Refusal
from talishar_site.hosting import media
from talishar_site.hosting.postgres import client, dumps
from talishar_site.hosting.postgres.programs import PostgresError

MANIFEST, DUMP, MEDIA = "talishar-backup.json", "database.sql", "media"
BACKING_UP, RESTORING = ".backup-", ".restore-"
DAMAGE = (BadZipFile, EOFError, zlib.error)


class Manifest(msgspec.Struct):
    migrations: list[tuple[str, str]]


def has_data() -> bool:
    """Everything on a site starts with an account."""
    users = get_user_model()
    return users._meta.db_table in connection.introspection.table_names() and users.objects.exists()


def write(target: Path) -> None:
    """Back up while play goes on: pg_dump reads one snapshot, and blocks nobody.

    The target is touched only once the new backup is on the disk, and has been read back whole.
    """
    manifest = Manifest(sorted(MigrationRecorder(connection).applied_migrations()))
    with scratch.replacing(target, BACKING_UP) as draft:
        dump = draft.with_name(DUMP)
        options = ["--no-owner", "--no-privileges", "--exclude-table-data=django_session"]
        client.run("pg_dump", *options, "--file", dump)
        if not dumps.is_complete(dump):
            raise PostgresError("pg_dump stopped before the end, so there is no new backup.")
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, msgspec.json.encode(manifest))
            archive.write(dump, DUMP)
            # After the dump, so that every image it mentions has been written by now.
            for name in media.files():
                with suppress(FileNotFoundError):
                    archive.write(media.root() / name, f"{MEDIA}/{name}", ZIP_STORED)
        _sync(draft)
        _read_back(draft)
    _sync(target.parent)


def insist_sound(source: Path) -> None:
    """Check the file without a database, so that a wrong file never causes one to be made."""
    try:
        with _opened(source) as (archive, _):
            if archive.testzip():
                raise BadZipFile
    except OSError as error:
        raise Refusal(f"Cannot restore {source}: {error.strerror}.") from error


def restore(source: Path, before: Callable[[], None] = lambda: None) -> None:
    """Replace everything with a backup. Stopped at any point, it leaves the old site or the new.

    `before` is called once the backup has proved sound, and nothing has changed yet.
    """
    scratch.sweep(settings.DATA_DIR, RESTORING)
    with scratch.folder(settings.DATA_DIR, RESTORING) as folder:
        _unpack(source, folder)
        dumps.make_portable(folder / DUMP)
        before()
        with media.replaced_by(folder / MEDIA):
            client.run(
                "psql",
                "--no-psqlrc",
                "--single-transaction",
                "--set=ON_ERROR_STOP=1",
                "--command=DROP SCHEMA public CASCADE; CREATE SCHEMA public",
                f"--file={folder / DUMP}",
            )


def _read_back(draft: Path) -> None:
    with suppress(*DAMAGE), ZipFile(draft) as archive:
        if archive.testzip() is None:
            return
    raise OSError(errno.EIO, "it read back damaged, so check the disk")


@contextmanager
def _opened(source: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    try:
        with ZipFile(source) as archive:
            archive.getinfo(DUMP)
            yield archive, msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
    except (*DAMAGE, KeyError, msgspec.DecodeError) as error:
        raise Refusal(f"{source} is not a Talishar backup, or is damaged.") from error


def _unpack(source: Path, folder: Path) -> None:
    with _opened(source) as (archive, manifest):
        archive.extractall(folder)
    on_disk = MigrationLoader(None).disk_migrations
    known = set(on_disk).union(*(migration.replaces for migration in on_disk.values()))
    if not known.issuperset(manifest.migrations):
        raise Refusal(f"{source} was made by a newer Talishar. Upgrade this one, then restore.")


def _sync(path: Path) -> None:
    opened = os.open(path, os.O_RDONLY)
    try:
        os.fsync(opened)
    finally:
        os.close(opened)
