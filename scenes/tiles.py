"""Renders tiles with their fog. The tiles on disk are a cache, and are cut again if missing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from threading import Lock
from typing import IO, NamedTuple

from django.conf import settings
from PIL import Image, ImageChops

from common.heavy import jobs, queues, scratch
from rules.refusal import Refusal
from scenes import cutting, fog
from scenes.models import Scene
from scenes.pyramid import DARK, TILE, Pyramid, Tile

# Past this, the tiles of the scenes that were longest unused are dropped.
CACHE_BYTES = 2 * 2**30
PAPER = (238, 229, 207)
VEIL, VEIL_OPACITY = (16, 20, 44), 150
# Everyone asks for a new tile at once. One request draws it, and the others wait for the cache.
_DRAWING_LOCKS = [Lock() for _ in range(16)]


class Cut(NamedTuple):
    """An uploaded picture's tiles, before its scene has been created."""

    pyramid: Pyramid
    folder: Path


@contextmanager
def cut(upload: IO[bytes]) -> Iterator[Cut]:
    """This is heavy work, so enter it outside any transaction."""
    with scratch.on_disk(upload) as source, scratch.folder() as place:
        (folder := place / "tiles").mkdir()
        try:
            pyramid = jobs.run(queues.PICTURES, cutting.cut, source, folder)
        except jobs.TooHeavy as refusal:
            raise Refusal(f"{refusal} Make the map smaller, or save it as a plain JPEG.") from None
        yield Cut(pyramid, folder)


def keep(scene: Scene, picture: Cut) -> None:
    _trim_cache()
    picture.folder.rename(_folder(scene))


def forget(scene: Scene) -> None:
    shutil.rmtree(_folder(scene), ignore_errors=True)


def webp(scene: Scene, tile: Tile, mask: str) -> bytes:
    """The tile, with fog wherever the mask is not open."""
    folder = _cached_folder(scene) if scene.picture and mask != fog.SHUT else None
    with _DRAWING_LOCKS[hash((folder, tile)) % len(_DRAWING_LOCKS)]:
        return _drawn(folder, scene.pyramid, tile, mask)


def veil(scene: Scene, tile: Tile) -> bytes:
    """A PNG of the fog alone, through which the RM sees the picture."""
    shut = ImageChops.invert(fog.unpacked(scene.fog.mask(tile)).convert("L"))
    image = Image.new("P", fog.SIZE)
    image.putpalette(VEIL * 2)
    within = _within(scene.pyramid, tile)
    image.paste(1, within, shut.crop(within))
    image.save(file := BytesIO(), "PNG", transparency=bytes([0, VEIL_OPACITY]))
    return file.getvalue()


@lru_cache(maxsize=128)
def _drawn(folder: Path | None, pyramid: Pyramid, tile: Tile, mask: str) -> bytes:
    """Fog is applied before encoding, with no alpha channel, so no hidden pixel is in the file."""
    image = Image.new("RGB", fog.SIZE, DARK)
    if folder:
        with Image.open(cutting.path_of(folder, tile)) as picture:
            image.paste(picture, mask=fog.unpacked(mask))
    else:
        within = _within(pyramid, tile)
        image.paste(PAPER, within, fog.unpacked(mask).crop(within))
    image.save(file := BytesIO(), "WEBP", quality=80, method=1)
    return file.getvalue()


def _within(pyramid: Pyramid, tile: Tile) -> tuple[int, int, int, int]:
    scale = pyramid.span(tile.z) // TILE
    right, bottom = pyramid.width // scale - tile.x * TILE, pyramid.height // scale - tile.y * TILE
    return 0, 0, min(right, TILE), min(bottom, TILE)


def _cached_folder(scene: Scene) -> Path:
    if not (folder := _folder(scene)).exists():
        _trim_cache()
        with scratch.folder() as place:
            source = Path(scene.picture.path)
            jobs.run(queues.PICTURES, cutting.cut_unless_there, source, place, folder)
    os.utime(folder)
    return folder


def _trim_cache() -> None:
    _cache_root().mkdir(mode=0o700, exist_ok=True)
    used = 0
    # Another process may be doing the same.
    with suppress(FileNotFoundError):
        for folder in sorted(_cache_root().iterdir(), key=lambda each: -each.stat().st_mtime):
            used += sum(file.stat().st_size for file in folder.iterdir())
            if used > CACHE_BYTES:
                with scratch.folder() as place:
                    folder.rename(place / "dropped")


def _folder(scene: Scene) -> Path:
    return _cache_root() / Path(scene.picture.name or "").name


def _cache_root() -> Path:
    return Path(settings.DATA_DIR, "tiles")
