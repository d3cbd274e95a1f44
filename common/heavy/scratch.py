"""Working files that do not outlast a crash: `sweep` removes those whose owner holds no lock."""

import fcntl
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp
from typing import IO

from django.conf import settings

PREFIX = "scratch-"


def home() -> Path:
    """In the data directory, since a small server's /tmp is often its memory."""
    path = Path(settings.DATA_DIR, "work")
    path.mkdir(mode=0o700, exist_ok=True)
    return path


@contextmanager
def folder(parent: Path | None = None, prefix: str = PREFIX) -> Iterator[Path]:
    parent = parent or home()
    with ExitStack() as stack:
        # No sweep may come between making it and locking it.
        with _locked(parent, fcntl.LOCK_SH):
            path = Path(mkdtemp(dir=parent, prefix=prefix))
            stack.enter_context(_locked(path, fcntl.LOCK_SH))
        stack.callback(shutil.rmtree, path, ignore_errors=True)
        yield path


@contextmanager
def replacing(target: Path, prefix: str) -> Iterator[Path]:
    """Gives a private draft beside `target`, which replaces it atomically if the block succeeds."""
    sweep(target.parent, prefix)
    with folder(target.parent, prefix) as place:
        draft = place / "draft"
        draft.touch(mode=0o600)
        yield draft
        draft.replace(target)


@contextmanager
def on_disk(file: IO[bytes]) -> Iterator[Path]:
    """An upload as a path, which another process can open."""
    if hasattr(file, "temporary_file_path"):
        yield Path(file.temporary_file_path())
        return
    with folder() as place:
        file.seek(0)
        with (place / "upload").open("wb") as copy:
            shutil.copyfileobj(file, copy)
        yield place / "upload"


def sweep(parent: Path | None = None, prefix: str = PREFIX) -> None:
    """Remove the folders whose owners have died."""
    parent = parent or home()
    with _locked(parent, fcntl.LOCK_EX):
        for path in parent.glob(f"{prefix}*/"):
            with suppress(OSError), _locked(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
                shutil.rmtree(path)


@contextmanager
def _locked(path: Path, how: int) -> Iterator[None]:
    opened = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(opened, how)
        yield
    finally:
        os.close(opened)
