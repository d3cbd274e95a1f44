"""Lines that the RM draws on a scene, clipped by the fog for players."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from math import ceil, dist
from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.log.events import Key
from scenes.fog import OPEN, Fog
from scenes.pyramid import LONGEST_SIDE, Box, Point, Pyramid

MOST_LINES, MOST_POINTS = 300, 500
LONGEST = 2 * LONGEST_SIDE
# Fog that is narrower than this many pixels may not break a line.
STRIDE = 4

Colour = Literal["black", "white", "red", "blue"]
Pixel = Annotated[int, Meta(ge=0, le=LONGEST_SIDE)]
Path = tuple[Point, ...]


class Line(Struct, frozen=True):
    key: Key
    colour: Colour
    points: Annotated[tuple[tuple[Pixel, Pixel], ...], Meta(min_length=2, max_length=MOST_POINTS)]

    @property
    def length(self) -> float:
        return sum(dist(a, b) for a, b in pairwise(self.points))

    def out_of(self, fog: Fog) -> list[Path]:
        masks = {str(tile): fog.mask(tile) for tile in fog.pyramid.under(Box.around(self.points))}
        if not any(masks.values()):
            return []
        if all(mask == OPEN for mask in masks.values()):
            return [self.points]
        return _pieces(self.points, fog.pyramid, tuple(masks.items()))


@lru_cache(maxsize=4 * MOST_LINES)
def _pieces(points: Path, pyramid: Pyramid, masks: tuple[tuple[str, str], ...]) -> list[Path]:
    """Cached by the masks near the line, so a change to the fog elsewhere costs nothing."""
    fog, corners, pieces = Fog(pyramid, dict(masks)), set(points), []
    for shown, steps in groupby(_walk(points), fog.shows):
        first, *rest = steps
        if shown and rest:
            pieces.append((first, *(step for step in rest[:-1] if step in corners), rest[-1]))
    return pieces


def _walk(points: Path) -> Iterator[Point]:
    for (x, y), end in pairwise(points):
        steps = ceil(dist((x, y), end) / STRIDE)
        for step in range(steps):
            yield x + (end[0] - x) * step // steps, y + (end[1] - y) * step // steps
    yield points[-1]
