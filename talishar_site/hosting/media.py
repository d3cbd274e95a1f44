"""Keeping the uploaded files in step with the database, which cannot roll a file back.

A file that no row names is set aside and not deleted, since it may be the database that is wrong,
as when DATABASE_URL is mistyped. It returns by itself if a row names it again.
"""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, models

# Folders in which every file belongs to a FileField.
SWEPT = ("images/", "scenes/")
STRAYS_KEPT = timedelta(days=30)


def root() -> Path:
    return Path(settings.MEDIA_ROOT)


def files(folder: Path | None = None) -> set[str]:
    folder = folder or root()
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


def wanted() -> set[str]:
    tables = connection.introspection.table_names()  # A backup is made before migrating.
    return {
        name
        for model in apps.get_models()
        if model._meta.db_table in tables
        for field in model._meta.fields
        if isinstance(field, models.FileField)
        for name in model._base_manager.values_list(field.name, flat=True)
        if name
    }


def tidy(grace: timedelta) -> None:
    """A file newer than `grace` is left, as its row may not be committed yet."""
    here, named = files(), wanted()
    for name in here - named:
        with suppress(FileNotFoundError):
            if name.startswith(SWEPT) and _age(root() / name) >= grace:
                _set_aside(name)
    for name in files(_strays()):
        if name in named and name not in here:
            _move(name, _strays(), root())
        elif _age(_strays() / name) > STRAYS_KEPT:
            (_strays() / name).unlink()


@contextmanager
def replaced_by(folder: Path) -> Iterator[None]:
    """Inside the block both the old files and the new are there, so either database is whole."""
    old, new = files(), files(folder)
    try:
        for name in new - old:
            _move(name, folder, root())
        yield
    except Exception:
        for name in new - old:
            (root() / name).unlink(missing_ok=True)
        raise
    for name in new & old:
        _move(name, folder, root())
    for name in old - new:
        _set_aside(name)


def _set_aside(name: str) -> None:
    _move(name, root(), _strays())
    (_strays() / name).touch()


def _move(name: str, source: Path, target: Path) -> None:
    target.mkdir(mode=0o700, exist_ok=True)
    (target / name).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source / name, target / name)


def _age(file: Path) -> timedelta:
    return timedelta(seconds=time.time() - file.stat().st_mtime)


def _strays() -> Path:
    return Path(settings.DATA_DIR, "strays")
