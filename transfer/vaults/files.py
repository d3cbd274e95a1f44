"""A vault's files, from a zip that anyone may have made or from a folder. None is extracted."""

import os
import re
import stat
import unicodedata
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO, Self
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from common import zips
from rules.refusal import Refusal
from transfer.shared.uploads import LOOSE
from transfer.vaults.layout import SIDECAR

MB = 2**20
MOST_FILES = 50_000
LARGEST_UNPACKED = 2000 * MB
# Prose packs to about a third. A small zip may unpack to `ALWAYS_ALLOWED` regardless.
TIGHTEST, ALWAYS_ALLOWED = 200, 50 * MB
CLIMBS_OUT = re.compile(r"^/|^[A-Za-z]:/|(?:^|/)\.\.(?:/|$)")
SETTINGS = ".obsidian"
CLUTTER = {"__MACOSX", "node_modules", "Thumbs.db", "desktop.ini"}


class Unfit(Exception):
    """The reason why one file is skipped."""


class Unreadable(Refusal):
    pass


@dataclass(frozen=True)
class File:
    path: str
    size: int
    opened: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, place: Path, path: str) -> Self:
        return cls(path, place.stat().st_size, lambda: place.open("rb"))

    def read(self) -> bytes:
        """Read at most `size` bytes. The caller checks that `size` is acceptable."""
        refusal = Unreadable(f"{self.path} cannot be read: it is damaged, or has a password.")
        with zips.if_broken(refusal), self.opened() as content:
            return content.read(self.size)


@dataclass
class Vault:
    files: list[File] = field(default_factory=list)
    sidecar: File | None = None
    passed_over: set[str] = field(default_factory=set)  # Settings and other clutter.
    is_loose: bool = False  # Its files were picked one by one, and say nothing of their folders.

    @property
    def is_whole(self) -> bool:
        """Whether this is a vault's top folder, which has its settings or our sidecar file."""
        return self.sidecar is not None or SETTINGS in self.passed_over

    def add(self, file: File) -> None:
        if file.path == SIDECAR:
            self.sidecar = file
        elif clutter := _clutter_in(file.path):
            self.passed_over.add(clutter)
        else:
            self.files.append(file)
        if len(self.files) > MOST_FILES:
            raise Refusal(f"That has over {MOST_FILES:,} files. Import it in parts.")


@contextmanager
def opened(path: Path, name: str, known: Container[str]) -> Iterator[Vault]:
    """`name` is the file's before it was uploaded. `known` has the paths imported before."""
    if path.is_dir():
        yield _from_folder(path)
    elif path.suffix.lower() == ".md":
        yield Vault([File.at(path, _composed(path.name))], is_loose=True)
    else:
        with path.open("rb") as file, _zip(file) as archive:
            yield _from_zip(archive, path.stat().st_size, _composed(Path(name or path).stem), known)


def _zip(file: IO[bytes]) -> ZipFile:
    with zips.if_broken(Refusal("That is not a zip file or a .md file, or it is damaged.")):
        try:
            return ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            raise Refusal(
                "The names in that zip are not in UTF-8, so their letters cannot be known. "
                "Zip the folder again with a program that writes UTF-8, such as 7-Zip "
                "with the parameter cu=on."
            ) from None


def _from_zip(archive: ZipFile, size: int, name: str, known: Container[str]) -> Vault:
    parts = {_composed(part.filename.replace("\\", "/")): part for part in archive.infolist()}
    for path, part in parts.items():
        _insist_plain(path, part)
    most = min(LARGEST_UNPACKED, max(ALWAYS_ALLOWED, TIGHTEST * size))
    if sum(part.file_size for part in parts.values()) > most:
        limit = f"{most // MB:,} MB"
        raise Refusal(f"That zip unpacks to over {limit}, which is too much for its size.")
    files = {re.sub(r"(?<![^/])\.?/", "", p): part for p, part in parts.items() if p[-1:] != "/"}
    vault, root = Vault(is_loose=archive.comment == LOOSE), _wrapper(list(files), name, known)
    for path in sorted(files):
        part = files[path]
        vault.add(File(path.removeprefix(root), part.file_size, partial(archive.open, part)))
    return vault


def _insist_plain(path: str, part: ZipInfo) -> None:
    if CLIMBS_OUT.search(path):
        raise Refusal(f"“{path}” climbs out of the vault. Zip the vault's own folder.")
    if stat.S_ISLNK(part.external_attr >> 16) and not _clutter_in(path):
        raise _is_a_link(path)
    # zipfile decompresses only these methods in chunks.
    if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise Refusal("That zip is packed in an unusual way. Zip it again with the usual settings.")


def _wrapper(paths: list[str], name: str, known: Container[str]) -> str:
    """The zip's single top folder, if it is the vault itself and not a folder inside it."""
    tops = {path.partition("/")[0] for path in paths} - CLUTTER - {".DS_Store"}
    if len(tops) != 1:
        return ""
    root = f"{tops.pop()}/"
    if any(path in known for path in paths):
        return ""
    if any(path.removeprefix(root) in known for path in paths):
        return root
    has_settings = any(path.startswith((f"{root}{SETTINGS}/", root + SIDECAR)) for path in paths)
    return root if has_settings or name.startswith(root[:-1]) else ""


def _from_folder(root: Path) -> Vault:
    vault = Vault()
    for folder, folders, files in os.walk(root, onerror=_raise):
        for name in sorted([*folders, *files]):
            found = Path(folder, name)
            path = _composed(found.relative_to(root).as_posix())
            if clutter := _clutter_in(path) if not SIDECAR.startswith(path) else "":
                vault.passed_over.add(clutter)
            elif found.is_symlink():
                raise _is_a_link(path)
            elif found.is_file():
                vault.add(File.at(found, path))
        folders[:] = [f for f in sorted(folders) if SIDECAR.startswith(f) or not _clutter_in(f)]
    return vault


def _clutter_in(path: str) -> str:
    """The path up to its first hidden or system name, or "" if it has none."""
    names = path.split("/")
    for count, name in enumerate(names, 1):
        if name.startswith(".") or name in CLUTTER:
            return "/".join(names[:count])
    return ""


def _composed(name: str) -> str:
    """Normalise to NFC, since macOS stores accents as separate characters."""
    return unicodedata.normalize("NFC", name.encode(errors="replace").decode())


def _is_a_link(path: str) -> Refusal:
    return Refusal(f"“{path}” is a link to another file. Put the file itself there, or remove it.")


def _raise(error: OSError) -> None:
    raise error
