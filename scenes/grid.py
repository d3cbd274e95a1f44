"""Squares and hexes. static/js/scenes/grid.js has the same arithmetic, for the browser."""

from collections.abc import Iterator
from itertools import count, product
from math import dist, floor, sqrt
from typing import Annotated, Literal

from msgspec import Meta, Struct

from scenes.pyramid import LONGEST_SIDE, Point, Pyramid

SMALLEST, LARGEST = 8, 4000
LONGEST_SCALE, LONGEST_UNIT = 100_000, 12
# From one row of hexes to the next, in cells.
PITCH = sqrt(3) / 2

Offset = Annotated[float, Meta(ge=-LONGEST_SIDE, le=LONGEST_SIDE)]


class Grid(Struct, frozen=True):
    """With no grid, a cell still gives tokens their size and the ruler its scale."""

    kind: Literal["squares", "rows", "columns", "none"] = "squares"  # The middle two are hexes.
    cell: Annotated[float, Meta(ge=SMALLEST, le=LARGEST)] = 70  # From centre to centre, in pixels.
    x: Offset = 0
    y: Offset = 0
    scale: Annotated[float, Meta(gt=0, le=LONGEST_SCALE)] = 5  # What a cell stands for.
    unit: Annotated[str, Meta(max_length=LONGEST_UNIT)] = "ft"
    drawn: bool = True

    def snapped(self, point: Point, size: int = 1) -> Point:
        """A token that is an even number of squares across has its centre on a crossing."""
        if self.kind == "none":
            return point
        if self.kind == "squares" and size % 2 == 0:
            x, y = self._centre(*self._cell((point[0] + self.cell / 2, point[1] + self.cell / 2)))
            return _rounded(x - self.cell / 2, y - self.cell / 2)
        return _rounded(*self._centre(*self._cell(point)))

    def around(self, point: Point, pyramid: Pyramid) -> Iterator[Point]:
        """The centres of the picture's cells, ring by ring outwards from the point's own."""
        column, row = self._cell(point)
        for reach in count():
            steps = range(-reach, reach + 1)
            ring = {*product(steps, (-reach, reach)), *product((-reach, reach), steps)}
            centres = (_rounded(*self._centre(column + i, row + j)) for i, j in sorted(ring))
            if not (found := list(filter(pyramid.holds, centres))) and reach > 1:
                return
            yield from sorted(found, key=lambda centre: dist(centre, point))

    def _centre(self, column: int, row: int) -> tuple[float, float]:
        across, down = column + 0.5, row + 0.5
        if self.kind == "rows":
            across, down = across + row % 2 / 2, down * PITCH
        elif self.kind == "columns":
            across, down = across * PITCH, down + column % 2 / 2
        return self.x + across * self.cell, self.y + down * self.cell

    def _cell(self, point: tuple[float, float]) -> tuple[int, int]:
        wide = self.cell * (PITCH if self.kind == "columns" else 1)
        high = self.cell * (PITCH if self.kind == "rows" else 1)
        column, row = floor((point[0] - self.x) / wide), floor((point[1] - self.y) / high)
        if self.kind in ("squares", "none"):
            return column, row
        near = ((column + i, row + j) for i, j in product((0, -1, 1), repeat=2))
        return min(near, key=lambda cell: dist(self._centre(*cell), point))


def _rounded(x: float, y: float) -> Point:
    """Halves go up, as they do in a browser."""
    return floor(x + 0.5), floor(y + 0.5)
