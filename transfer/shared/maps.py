"""Imported scenes. A file holds the original pictures, and tiles are cut again on demand."""

import re
from collections.abc import Iterable

from django.core.files.base import ContentFile

from common.heavy import scratch
from rules.refusal import Refusal
from scenes import cutting, fog, lifecycle, lines
from scenes.models import Scene
from scenes.pyramid import LONGEST_SIDE, Pyramid, Tile
from transfer.shared.faults import BadData, TooLarge
from transfer.shared.unpacking import MB

TILE_NAME = re.compile(r"[0-9]{1,2}/[0-9]{1,2}/[0-9]{1,2}")


def check(pyramid: Pyramid, masks: fog.Masks, drawing: Iterable[lines.Line]) -> None:
    if not all(1 <= side <= LONGEST_SIDE for side in pyramid):
        raise BadData(f"a scene is from 1 to {LONGEST_SIDE:,} pixels each way")
    for name, mask in masks.items():
        if not (TILE_NAME.fullmatch(name) and pyramid.has(Tile.named(name)) and fog.is_mask(mask)):
            raise BadData("its fog does not fit the scene")
    for line in drawing:
        if line.length > lines.LONGEST or not all(map(pyramid.holds, line.points)):
            raise BadData("a line does not fit the scene")


def store(scene: Scene, content: bytes, stored: int) -> None:
    """`stored` is the total size in bytes of the campaign's other maps."""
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
