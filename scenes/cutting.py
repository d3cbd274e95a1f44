"""Cutting a picture into tiles. This is heavy work, and needs nothing of Django.

The tiles are lossless. A lossy one would have hidden pixels mixed into their neighbours.
"""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from math import ceil
from pathlib import Path

import pyvips
from PIL import Image

from common.heavy import pictures
from common.heavy.child import report
from rules.refusal import Refusal
from scenes.pyramid import DARK, LONGEST_SIDE, TILE, Pyramid, Tile

SHORTEST_SIDE = 32
# Rows of pixels read at once. Each step in libvips keeps a few buffers of that size.
STRIP = 16
# WebP's fastest lossless setting. It is still smaller than PNG, and quicker to read.
LOSSLESS = {"lossless": True, "quality": 0, "method": 0}


def measure(source: Path) -> Pyramid:
    # A picture that was shrunk to fit would come out one pixel too long, and so is noticed.
    with pictures.opened(source, LONGEST_SIDE + 1) as picture:
        pyramid = Pyramid(picture.width, picture.height)
    if max(pyramid) > LONGEST_SIDE:
        raise Refusal(f"That picture is over {LONGEST_SIDE:,} pixels long. Make it smaller first.")
    if min(pyramid) < SHORTEST_SIDE:
        raise Refusal(f"A map must be at least {SHORTEST_SIDE} pixels each way.")
    return pyramid


def cut(source: Path, folder: Path) -> Pyramid:
    """Only a row of tiles from each level is in memory at once."""
    pyramid = measure(source)
    with pictures.opened(source, LONGEST_SIDE) as picture:
        opaque = picture.flatten(background=list(DARK)) if picture.hasalpha() else picture
        rows = _rows(opaque)
        for z in range(pyramid.depth, -1, -1):
            rows = _halved(_saved(rows, z, folder))
        for _ in rows:
            pass
    return pyramid


def cut_unless_there(source: Path, scratch: Path, folder: Path) -> None:
    """Several requests may have queued this job for the same picture."""
    if not folder.exists():
        (scratch / "tiles").mkdir()
        cut(source, scratch / "tiles")
        (scratch / "tiles").rename(folder)


def path_of(folder: Path, tile: Tile) -> Path:
    return folder / f"{tile.z}-{tile.x}-{tile.y}.webp"


def _rows(picture: pyvips.Image) -> Iterator[Image.Image]:
    region = pyvips.Region.new(picture)
    for top in range(0, picture.height, TILE):
        report("Cutting the map into tiles", top / picture.height)
        row = _blank_row(picture.width)
        for line in range(top, min(top + TILE, picture.height), STRIP):
            size = picture.width, min(STRIP, picture.height - line)
            row.paste(Image.frombytes("RGB", size, region.fetch(0, line, *size)), (0, line - top))
        yield row


def _saved(rows: Iterable[Image.Image], z: int, folder: Path) -> Iterator[Image.Image]:
    for y, row in enumerate(rows):
        for x in range(row.width // TILE):
            tile = row.crop((x * TILE, 0, (x + 1) * TILE, TILE))
            tile.save(path_of(folder, Tile(z, x, y)), **LOSSLESS)  # type: ignore[arg-type]
        yield row


def _halved(rows: Iterable[Image.Image]) -> Iterator[Image.Image]:
    """Each pixel is the average of the four beneath it and of no other, which the fog relies on."""
    halves = (row.reduce(2) for row in rows)
    for upper, lower in zip_longest(halves, halves):
        row = _blank_row(upper.width)
        row.paste(upper)
        if lower:
            row.paste(lower, (0, TILE // 2))
        yield row


def _blank_row(width: int) -> Image.Image:
    return Image.new("RGB", (ceil(width / TILE) * TILE, TILE), DARK)
