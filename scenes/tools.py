"""The map's tools: fog, lines, the grid and pings. Coordinates are in the picture's pixels."""

from itertools import pairwise
from math import dist
from typing import Annotated, Literal

from msgspec import Meta, structs

from campaigns.commands import Key
from campaigns.log.changes import as_json
from campaigns.models import new_key
from campaigns.writing import Action
from rules.refusal import Refusal
from scenes.access import SceneCommand
from scenes.fog import Shape
from scenes.grid import PITCH, Grid
from scenes.lines import LONGEST, MOST_LINES, MOST_POINTS, Colour, Line
from scenes.models import Scene, Stroke
from scenes.pyramid import LONGEST_SIDE, Pyramid

FURTHEST = 4 * LONGEST_SIDE
WIDEST_BRUSH = 1000
PINGS_KEPT = 6

# It may be off the picture, since a drag can overshoot.
Coordinate = Annotated[float, Meta(ge=-FURTHEST, le=FURTHEST)]
Length = Annotated[float, Meta(ge=1, le=FURTHEST)]
Points = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Meta(max_length=MOST_POINTS)]
Verb = Stroke.Verb


class PaintFog(SceneCommand, tag="scene.fog"):
    revealing: bool
    shape: Literal["box", "polygon", "brush", "all"] = "box"
    x: Coordinate | None = None
    y: Coordinate | None = None
    width: Length | None = None
    height: Length | None = None
    points: Points = ()
    radius: Annotated[float, Meta(ge=1, le=WIDEST_BRUSH)] | None = None

    def change(self, action: Action, scene: Scene) -> None:
        was = scene.fog
        scene.fog = was.painted(self._shape(scene.pyramid), revealing=self.revealing)
        if patch := scene.fog.patch_to(was):
            scene.save(update_fields=["masks"])
            verb = Verb.REVEAL if self.revealing else Verb.COVER
            scene.add_stroke(action.member, verb, masks=patch)

    def _shape(self, pyramid: Pyramid) -> Shape:
        points = tuple((round(x), round(y)) for x, y in self.points)
        match self.shape:
            case "all":
                return _box(pyramid, 0, 0, *pyramid)
            case "polygon":
                if len(points) < 3:
                    raise Refusal("A polygon needs three corners.")
                return Shape("polygon", points)
            case "brush":
                if not (points and self.radius):
                    raise Refusal("A brush stroke needs its points and its radius.")
                if sum(dist(a, b) for a, b in pairwise(points)) > FURTHEST:
                    raise Refusal("That stroke is too long. Make it in parts.")
                return Shape("brush", points, round(self.radius))
        if self.x is None or self.y is None or self.width is None or self.height is None:
            raise Refusal("A rectangle needs its x, y, width and height.")
        return _box(pyramid, *map(round, (self.x, self.y, self.width, self.height)))


class DrawLine(SceneCommand, tag="scene.draw"):
    points: Points
    colour: Colour

    def change(self, action: Action, scene: Scene) -> None:
        line = Line(new_key(), self.colour, tuple(map(scene.pyramid.nearest, self.points)))
        if len(line.points) < 2:
            raise Refusal("A line needs two points.")
        if len(scene.drawing) >= MOST_LINES:
            raise Refusal(f"A scene holds {MOST_LINES} lines. Erase some first.")
        if line.length > LONGEST:
            raise Refusal("That line is too long. Draw it in parts.")
        scene.lines = [*scene.lines, line]
        scene.save(update_fields=["drawing"])
        scene.add_stroke(action.member, Verb.DRAW, drawn=line.key)


class EraseLines(SceneCommand, tag="scene.erase"):
    lines: Annotated[list[Key], Meta(max_length=MOST_LINES)]

    def change(self, action: Action, scene: Scene) -> None:
        if erased := [line for line in scene.lines if line.key in self.lines]:
            scene.lines = [line for line in scene.lines if line.key not in self.lines]
            scene.save(update_fields=["drawing"])
            scene.add_stroke(action.member, Verb.ERASE, erased=as_json(erased))


class SetGrid(SceneCommand, tag="scene.grid"):
    """Tokens stay where they are on the picture, since moving one could bring it out of the fog."""

    grid: Grid

    def change(self, action: Action, scene: Scene) -> None:
        grid = self.grid
        was, period = as_json(scene.grid), 2 * PITCH * grid.cell
        x = _smallest_offset(grid.x, period if grid.kind == "columns" else grid.cell)
        y = _smallest_offset(grid.y, period if grid.kind == "rows" else grid.cell)
        scene.grid = structs.replace(grid, x=x, y=y)
        if scene.layout != was:
            scene.save(update_fields=["layout"])
            scene.add_stroke(action.member, Verb.GRID, layout=was)


class Ping(SceneCommand, tag="scene.ping"):
    for_players = True
    x: Coordinate
    y: Coordinate

    def change(self, action: Action, scene: Scene) -> None:
        if not scene.is_shown:
            raise Refusal("That scene is not on the table.")
        _signal(action, scene, self.x, self.y, 0)


class BringEveryoneHere(SceneCommand, tag="scene.look"):
    x: Coordinate
    y: Coordinate
    span: Length  # How many pixels each screen then shows across.

    def change(self, action: Action, scene: Scene) -> None:
        _signal(action, scene, self.x, self.y, self.span)


def _signal(action: Action, scene: Scene, x: float, y: float, span: float) -> None:
    x, y = scene.pyramid.nearest((x, y))
    signal = {"key": new_key(), "by": action.member.name, "x": x, "y": y, "span": round(span)}
    scene.signals = [*scene.signals, signal][-PINGS_KEPT:]
    scene.save(update_fields=["signals"])


def _box(pyramid: Pyramid, x: int, y: int, width: int, height: int) -> Shape:
    if not (-width < x < pyramid.width and -height < y < pyramid.height):
        raise Refusal("That rectangle is outside the picture.")
    # Extend a box that reaches an edge, so that the edge tiles need no partial mask.
    right = FURTHEST if x + width >= pyramid.width else x + width - 1
    bottom = FURTHEST if y + height >= pyramid.height else y + height - 1
    return Shape("box", ((x, y), (right, bottom)))


def _smallest_offset(offset: float, period: float) -> float:
    """The equivalent offset that is nearest to zero."""
    return round((offset + period / 2) % period - period / 2, 2)
