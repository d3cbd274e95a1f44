"""A pack as one zip file. See docs/formats.md."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from msgspec import json

from rules.refusal import Refusal
from scenes.lifecycle import MAX_UPLOAD
from transfer.packs.kinds import KINDS
from transfer.packs.kinds.base import Kind
from transfer.packs.pieces import About, Pack
from transfer.shared.faults import Damaged, TooLarge
from transfer.shared.manifest import MANIFEST, PACK, Label, decode, indented, insist_readable
from transfer.shared.unpacking import LONGEST_LINE, MB, Package
from transfer.upgrades.files import VERSION

FIRST_VERSION = 3  # Packs share their version numbers with archives, which are older.
LARGEST = 1000 * MB
MOST_TEXT = 40 * MB  # It is all held in memory.


class Manifest(Label):
    about: About
    pieces: dict[str, int]  # Of each kind, so that a short file is noticed.


def write(pack: Pack, path: Path) -> None:
    pieces = {slug: each for slug, each in pack.pieces.items() if each}
    counts = {slug: len(each) for slug, each in pieces.items()}
    label: dict[str, Any] = {"format": PACK, "version": VERSION, "game": pack.game}
    with ZipFile(path, "w", ZIP_DEFLATED) as file:
        file.writestr(MANIFEST, indented(Manifest(pack.about, counts, **label)))
        room = MOST_TEXT
        for slug, each in pieces.items():
            lines = json.Encoder().encode_lines(each)
            if (room := room - len(lines)) < 0 or max(map(len, BytesIO(lines))) > LONGEST_LINE:
                raise Refusal("That is more text than a pack can hold. Make several smaller ones.")
            file.writestr(f"{slug}.jsonl", lines)
        for name, read in pack.files.items():
            file.writestr(f"files/{name}", read(), ZIP_STORED)


def read(file: IO[bytes]) -> Pack:
    """Its pictures are read as they are wanted, so keep the file open."""
    package = Package(file, PACK)
    content = package.read(MANIFEST)
    if insist_readable(content, PACK).version < FIRST_VERSION:
        raise Damaged("no pack has so early a version")
    manifest = decode(content, Manifest, MANIFEST)
    if unknown := manifest.pieces.keys() - {kind.slug for kind in KINDS}:
        raise Damaged(f"a pack has no “{min(unknown)}”")
    reader = _Reader(package, manifest)
    pieces = {kind.slug: list(reader.pieces(kind)) for kind in KINDS}
    names = {getattr(piece, "file", "") for each in pieces.values() for piece in each} - {""}
    if missing := [name for name in names if f"files/{name}" not in package]:
        raise Damaged(f"files/{min(missing)} is missing")
    files: Any = {name: partial(package.read, f"files/{name}", MAX_UPLOAD) for name in names}
    return Pack(manifest.about, manifest.game, pieces, files)


class _Reader:
    def __init__(self, package: Package, manifest: Manifest) -> None:
        self.package, self.manifest, self.room = package, manifest, MOST_TEXT

    def pieces(self, kind: type[Kind[Any]]) -> Iterator[Any]:
        file, expected, number = f"{kind.slug}.jsonl", self.manifest.pieces.get(kind.slug, 0), 0
        if expected > kind.most:
            raise TooLarge(kind.slug, f"{kind.most:,}")
        for number, line in enumerate(self.package.lines(file) if expected else (), 1):
            self.room -= len(line)
            if self.room < 0:
                raise TooLarge("a pack's text", f"{MOST_TEXT // MB} MB")
            if number > expected:
                break
            yield decode(line, kind.piece, f"{file}, line {number}")
        if number != expected:
            raise Damaged(f"{file} should have {expected} lines")
