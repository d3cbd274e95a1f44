"""What the players may see of a picture, as a mask for each tile.

A pixel of a coarser level is open only if all four beneath it are. The picture is halved by
averaging just those four, so nothing hidden has any part in a pixel that is open.
"""

import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from itertools import product
from typing import Literal, NamedTuple

from PIL import Image, ImageDraw

from scenes.pyramid import TILE, Box, Point, Pyramid, Tile

SIZE, HALF = (TILE, TILE), TILE // 2
# A mask is one of these two, or a bit for each pixel, deflated and in base 64.
SHUT, OPEN = "", "open"
MASK_BYTES = TILE * TILE // 8

Masks = dict[str, str]  # By tile. A missing tile is fully covered.


class Shape(NamedTuple):
    kind: Literal["box", "polygon", "brush"]
    points: tuple[Point, ...]
    radius: int = 0

    @property
    def box(self) -> Box:
        return Box.around(self.points, self.radius)

    def draw(self, mask: Image.Image, tile: Tile, ink: int) -> None:
        pen = ImageDraw.Draw(mask)
        points = [(x - tile.x * TILE, y - tile.y * TILE) for x, y in self.points]
        if self.kind == "box":
            pen.rectangle(Box.around(points), ink)
        elif self.kind == "polygon":
            pen.polygon(points, ink)
        else:
            pen.line(points, ink, 2 * self.radius)
            for point in points:
                if all(-self.radius <= each <= TILE + self.radius for each in point):
                    pen.circle(point, self.radius, ink)


@dataclass(frozen=True)
class Fog:
    pyramid: Pyramid
    masks: Mapping[str, str]

    def mask(self, tile: Tile) -> str:
        return self.masks.get(str(tile), SHUT)

    def shows(self, point: Point) -> bool:
        (column, x), (row, y) = divmod(point[0], TILE), divmod(point[1], TILE)
        mask = self.mask(Tile(self.pyramid.depth, column, row))
        if mask in (SHUT, OPEN):
            return mask == OPEN
        return bool(_bits(mask)[(y * TILE + x) // 8] & (0x80 >> x % 8))

    def painted(self, shape: Shape, *, revealing: bool) -> "Fog":
        """The cost depends on the shape's area, and not on the number of earlier strokes."""
        masks, changed = dict(self.masks), set()
        for tile in self.pyramid.under(shape.box):
            if (was := self.mask(tile)) != (OPEN if revealing else SHUT):
                image = unpacked(was)
                shape.draw(image, tile, 255 * revealing)
                masks[str(tile)] = _packed(image)
                if masks[str(tile)] != was:
                    changed.add(tile)
        for _ in range(self.pyramid.depth):
            changed = {tile.parent for tile in changed}
            masks |= {str(tile): _from_beneath(masks, tile) for tile in changed}
        return Fog(self.pyramid, {tile: mask for tile, mask in masks.items() if mask})

    def patch_to(self, other: "Fog") -> Masks:
        tiles = self.masks.keys() | other.masks.keys()
        wanted = {tile: other.masks.get(tile, SHUT) for tile in tiles}
        return {tile: mask for tile, mask in wanted.items() if mask != self.masks.get(tile, SHUT)}

    def patched(self, patch: Masks) -> "Fog":
        return Fog(self.pyramid, {t: mask for t, mask in {**self.masks, **patch}.items() if mask})

    def versions(self) -> dict[str, str]:
        return {tile: version(mask) for tile, mask in self.masks.items()}

    def opening(self) -> Box | None:
        """The bounding box of the revealed area, at the coarsest level that shows any of it."""
        for z in range(self.pyramid.depth + 1):
            if corners := [each for tile in self._open_at(z) for each in self._corners(tile)]:
                return Box.around([self.pyramid.nearest(corner) for corner in corners])
        return None

    def _open_at(self, z: int) -> Iterable[Tile]:
        return (tile for tile in map(Tile.named, self.masks) if tile.z == z)

    def _corners(self, tile: Tile) -> list[Point]:
        left, top, right, bottom = _extent(self.mask(tile))
        scale = self.pyramid.span(tile.z) // TILE
        corners = ((left, top), (right, bottom))
        return [((tile.x * TILE + x) * scale, (tile.y * TILE + y) * scale) for x, y in corners]


@lru_cache(maxsize=4096)
def version(mask: str) -> str:
    """A tile's cache key. It hashes only the mask, so it leaks nothing of the picture."""
    return blake2b(mask.encode(), digest_size=6).hexdigest()


def unpacked(mask: str) -> Image.Image:
    """The mask as an image, white where the map is revealed."""
    if mask in (SHUT, OPEN):
        return Image.new("1", SIZE, 255 * (mask == OPEN))
    return Image.frombytes("1", SIZE, _bits(mask))


def is_mask(text: str) -> bool:
    try:
        return text == OPEN or len(_bits(text)) == MASK_BYTES
    except (ValueError, zlib.error):
        return False


def _packed(image: Image.Image) -> str:
    if image.getbbox() is None:
        return SHUT
    if image.getextrema()[0]:
        return OPEN
    return b64encode(zlib.compress(image.tobytes())).decode()


@lru_cache(maxsize=128)
def _bits(mask: str) -> bytes:
    return zlib.decompressobj().decompress(b64decode(mask), MASK_BYTES + 1)


@lru_cache(maxsize=256)
def _extent(mask: str) -> tuple[int, int, int, int]:
    return unpacked(mask).getbbox() or (0, 0, 0, 0)


def _from_beneath(masks: Masks, tile: Tile) -> str:
    image = Image.new("1", SIZE)
    for dx, dy in product((0, 1), repeat=2):
        mask = masks.get(str(Tile(tile.z + 1, 2 * tile.x + dx, 2 * tile.y + dy)), SHUT)
        quarter = (dx * HALF, dy * HALF, (dx + 1) * HALF, (dy + 1) * HALF)
        if mask == OPEN:
            image.paste(255, quarter)
        elif mask:
            averaged = unpacked(mask).convert("L").reduce(2)
            image.paste(averaged.point([0] * 255 + [255], "1"), quarter)
    return _packed(image)
