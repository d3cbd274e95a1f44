"""Scenes in an archive. It holds the original pictures, and tiles are cut again on demand."""

import re
from collections.abc import Iterator
from zipfile import ZIP_STORED, ZipFile

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from campaigns.models import Campaign
from common.heavy import scratch
from rules.refusal import Refusal
from scenes import cutting, fog, lifecycle, lines
from scenes.models import Scene
from scenes.pyramid import LONGEST_SIDE, Pyramid, Tile
from transfer.archive.faults import BadData, TooLarge
from transfer.archive.tables import Row
from transfer.archive.unpacking import MB, Package

TILE_NAME = re.compile(r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{1,2}")


def add_pictures(campaign: Campaign, archive: ZipFile) -> Iterator[str]:
    """Add the maps and yield their scenes' keys. A scene whose file is missing goes blank."""
    for key, path in campaign.scenes.exclude(picture="").values_list("key", "picture"):
        if default_storage.exists(path):
            archive.write(default_storage.path(path), _file(key), ZIP_STORED)
            yield key


def check(row: Row) -> None:
    pyramid = Pyramid(row["width"], row["height"])
    if not all(1 <= side <= LONGEST_SIDE for side in pyramid):
        raise BadData(f"a scene is from 1 to {LONGEST_SIDE:,} pixels each way")
    for name, mask in row["masks"].items():
        if not (TILE_NAME.fullmatch(name) and pyramid.has(Tile.named(name)) and fog.is_mask(mask)):
            raise BadData("its fog does not fit the scene")
    for line in row["drawing"]:
        if line.length > lines.LONGEST or not all(map(pyramid.holds, line.points)):
            raise BadData("a line does not fit the scene")


def store_picture(package: Package, scene: Scene, stored: int) -> None:
    """`stored` is the total size in bytes of the maps imported so far."""
    content = package.read(_file(scene.key), lifecycle.MAX_UPLOAD)
    if stored + len(content) > lifecycle.MAX_STORED:
        raise TooLarge("maps", f"{lifecycle.MAX_STORED // MB} MB")
    with scratch.folder() as place:
        (source := place / "map").write_bytes(content)
        try:
            fits = cutting.measure(source) == scene.pyramid
        except Refusal:
            fits = False
    if not fits:
        raise BadData("its picture is not one, or is not of the scene's size")
    scene.size = len(content)
    scene.picture.save("map", ContentFile(content), save=False)


def _file(key: str) -> str:
    return f"scenes/{key}"
