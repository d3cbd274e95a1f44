"""Reading a zip file that anyone may have made. Nothing in it is ever extracted by name."""

import io
from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from common import zips
from rules.refusal import Refusal
from transfer.shared.faults import Damaged
from transfer.shared.manifest import MANIFEST, foreign, insist_readable

MB = 2**20
LARGEST_UNPACKED = 2000 * MB
# A real campaign packs to about a tenth. A small file may unpack to `ALWAYS_ALLOWED` regardless.
TIGHTEST, ALWAYS_ALLOWED = 100, 20 * MB
LONGEST_LINE = 4 * MB
LONGEST_READ = 16 * MB
TOO_LARGE = "That file is too large once it is unpacked."


class Package:
    def __init__(self, file: IO[bytes], wanted: str) -> None:
        """`wanted` is the format that it should have."""
        size = file.seek(0, io.SEEK_END)
        file.seek(0)
        if file.read(2) != b"PK":
            file.seek(0)
            insist_readable(file.read(LONGEST_LINE), wanted)
            raise foreign(wanted)
        with _reading("its list of contents"):
            self._zip = ZipFile(_ShortReads(file))
        parts = self._zip.infolist()
        # zipfile stops at a part's stated size, but only these methods decompress in chunks.
        if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in parts):
            raise Refusal("That file has been packed again in another way. Use the original.")
        most = min(LARGEST_UNPACKED, max(ALWAYS_ALLOWED, TIGHTEST * size))
        if sum(part.file_size for part in parts) > most:
            raise Refusal(TOO_LARGE)
        # Some browsers unpack a download, and zipping it again puts it all in a folder.
        manifests = [p.filename for p in parts if p.filename.rpartition("/")[2] == MANIFEST]
        if not manifests:
            raise foreign(wanted)
        self._folder = min(manifests, key=len).removesuffix(MANIFEST)

    def __contains__(self, name: str) -> bool:
        return self._folder + name in self._zip.NameToInfo

    def read(self, name: str, most: int = LONGEST_LINE) -> bytes:
        with _reading(name), self._open(name) as part:
            content: bytes = part.read(most + 1)
        if len(content) > most:
            raise Refusal(TOO_LARGE)
        return content

    def lines(self, name: str) -> Iterator[bytes]:
        with _reading(name), self._open(name) as part:
            buffered = io.BufferedReader(part)  # type: ignore[type-var]
            while line := buffered.readline(LONGEST_LINE + 1):
                if len(line) > LONGEST_LINE:
                    raise Damaged(f"a line of {name} is over {LONGEST_LINE // MB} MB")
                yield line

    def _open(self, name: str) -> IO[bytes]:
        if name not in self:
            raise Damaged(f"{name} is missing")
        return self._zip.open(self._folder + name)


class _ShortReads:
    """Caps each read, since zipfile reads a whole directory at once and needs far more memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def read(self, size: int = -1) -> bytes:
        if size > LONGEST_READ:
            raise Refusal(TOO_LARGE)
        return self._file.read(size)


def _reading(what: str) -> AbstractContextManager[None]:
    return zips.if_broken(Damaged(f"{what} cannot be unpacked. Download or export it again"))
