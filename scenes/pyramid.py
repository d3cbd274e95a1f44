"""How a picture is divided into tiles: one at level 0, and its own pixels at the deepest level."""

from collections.abc import Iterator
from typing import NamedTuple

TILE = 512
LONGEST_SIDE = 32 * TILE
# The colour of fog and of the margins. A pure grey survives WebP's lossy encoding unchanged.
DARK = (28, 28, 28)

Point = tuple[int, int]


class Box(NamedTuple):
    """In the picture's pixels. It includes all four of its edges."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: "list[Point] | tuple[Point, ...]", margin: int = 0) -> "Box":
        xs, ys = zip(*points, strict=True)
        return cls(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)


class Tile(NamedTuple):
    z: int
    x: int
    y: int

    @classmethod
    def named(cls, name: str) -> "Tile":
        z, x, y = map(int, name.split("/"))
        return cls(z, x, y)

    def __str__(self) -> str:
        return f"{self.z}/{self.x}/{self.y}"

    @property
    def parent(self) -> "Tile":
        return Tile(self.z - 1, self.x // 2, self.y // 2)


class Pyramid(NamedTuple):
    width: int
    height: int

    @property
    def depth(self) -> int:
        return ((max(self) - 1) // TILE).bit_length()

    def span(self, z: int) -> int:
        """How many of the picture's pixels a tile of that level is across."""
        return TILE << (self.depth - z)

    def has(self, tile: Tile) -> bool:
        if not 0 <= tile.z <= self.depth:
            return False
        return self.holds((tile.x * self.span(tile.z), tile.y * self.span(tile.z)))

    def holds(self, point: Point) -> bool:
        return 0 <= point[0] < self.width and 0 <= point[1] < self.height

    def nearest(self, point: tuple[float, float]) -> Point:
        x, y = map(round, point)
        return min(max(x, 0), self.width - 1), min(max(y, 0), self.height - 1)

    def under(self, box: Box) -> Iterator[Tile]:
        """The deepest tiles that the box touches."""
        right, bottom = min(box.right, self.width - 1), min(box.bottom, self.height - 1)
        for y in range(max(box.top, 0) // TILE, bottom // TILE + 1):
            for x in range(max(box.left, 0) // TILE, right // TILE + 1):
                yield Tile(self.depth, x, y)
