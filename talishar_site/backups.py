"""A backup is one zip file: a manifest, the database as SQL, and the uploaded images."""

import shutil
import zlib
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.contrib.auth import get_user_model
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from rules.refusal import Refusal
from talishar_site.postgres import client

MANIFEST, DUMP, MEDIA = "talishar-backup.json", "database.sql", "media"
KEPT = 7


class Manifest(msgspec.Struct):
    migrations: list[tuple[str, str]]


def has_data() -> bool:
    """Everything on a site starts with an account."""
    users = get_user_model()
    return users._meta.db_table in connection.introspection.table_names() and users.objects.exists()


def write(target: Path) -> None:
    """Back up while play goes on: pg_dump reads one snapshot, and blocks nobody."""
    manifest = Manifest(sorted(MigrationRecorder(connection).applied_migrations()))
    # Beside the target, so that it appears whole or not at all.
    with TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
        dump, draft = Path(scratch, DUMP), Path(scratch, "draft.zip")
        options = ["--no-owner", "--no-privileges", "--exclude-table-data=django_session"]
        client.run("pg_dump", *options, "--file", dump)
        draft.touch(mode=0o600)
        with ZipFile(draft, "w", ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, msgspec.json.encode(manifest))
            archive.write(dump, DUMP)
            # After the dump, so that every image it mentions has been written by now.
            for file in _media().rglob("*"):
                with suppress(FileNotFoundError):
                    archive.write(file, MEDIA / file.relative_to(_media()), ZIP_STORED)
        draft.replace(target)


def restore(source: Path) -> Path | None:
    """Replace everything with a backup. Gives the backup made of what was replaced, if any."""
    with TemporaryDirectory(dir=settings.DATA_DIR, prefix=".restore-") as scratch:
        folder = Path(scratch)
        _unpack(source, folder)
        replaced = automatic("before-restore") if has_data() else None
        client.run(
            "psql",
            "--no-psqlrc",
            "--single-transaction",
            "--set=ON_ERROR_STOP=1",
            "--command=DROP SCHEMA public CASCADE; CREATE SCHEMA public",
            f"--file={folder / DUMP}",
        )
        (folder / MEDIA).mkdir(exist_ok=True)
        (folder / MEDIA).chmod(0o700)
        shutil.rmtree(_media(), ignore_errors=True)
        shutil.copytree(folder / MEDIA, _media(), dirs_exist_ok=True, copy_function=shutil.move)
    return replaced


def automatic(reason: str) -> Path:
    """Back up into the data directory, keeping the last few made for the same reason."""
    _folder().mkdir(mode=0o700, exist_ok=True)
    target = _folder() / f"{reason}-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
    write(target)
    for old in _made(reason)[:-KEPT]:
        old.unlink()
    return target


def daily() -> None:
    yesterday = (timezone.now() - timedelta(days=1)).timestamp()
    if not any(file.stat().st_mtime > yesterday for file in _made("daily")) and has_data():
        automatic("daily")


def _unpack(source: Path, folder: Path) -> None:
    try:
        with ZipFile(source) as archive:
            manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
            archive.getinfo(DUMP)
            archive.extractall(folder)
    except (BadZipFile, KeyError, msgspec.DecodeError, zlib.error) as error:
        raise Refusal(f"{source} is not a Talishar backup, or is damaged.") from error
    on_disk = MigrationLoader(None).disk_migrations
    known = set(on_disk).union(*(migration.replaces for migration in on_disk.values()))
    if not known.issuperset(manifest.migrations):
        raise Refusal(f"{source} was made by a newer Talishar. Upgrade this one, then restore.")


def _made(reason: str) -> list[Path]:
    return sorted(_folder().glob(f"{reason}-*.zip"))


def _folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def _media() -> Path:
    return Path(settings.MEDIA_ROOT)
