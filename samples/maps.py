"""A sample campaign's scenes: the yard where its fight takes place, and a map of the country."""

from collections.abc import Iterable
from functools import cache, partial
from io import BytesIO
from random import Random

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw, ImageFilter, ImageOps

from samples.stage import Stage
from scenes.grid import Grid
from scenes.lifecycle import EditScene, ShowScene, UploadScene
from scenes.models import Scene
from scenes.pyramid import Point, Pyramid
from scenes.tokens import AddPin, AddTokens, MoveToken, SetFightScene
from scenes.tools import PaintFog, SetGrid

CELL, COLUMNS, ROWS = 64, 22, 14
WALL, FLOOR, WOOD, EARTH, WATER = "#37322c", "#b5ad9c", "#7b5532", "#b39a6b", "#5b8fa3"

# In cells.
ROOMS = [(14, 4, 18, 10), (18, 2, 21, 7), (18, 7, 21, 12)]
DOORS = [(14, 6, 14, 8), (18, 5, 18, 6), (18, 8, 18, 9)]
CRATES = [(12, 4), (12.9, 9.1), (19, 10.9), (20, 10.9), (20, 9.9), (19.1, 2.3)]
TREES = [(3.4, 1.4), (5.6, 1), (8, 1.8), (11, 1), (4.4, 12.5), (7.4, 12.9), (10.6, 12.2), (15, 1.5)]
ROAD = [(-1, 8.6), (3, 8), (7, 7.2), (11, 7), (14, 7)]
STREAM = [(1.2, -1), (1.9, 3), (1.2, 6), (1.6, 10), (0.8, 15)]
IN_SIGHT = [(0, 0), (12, 0), (14.15, 3.9), (14.15, 10.1), (12, 14), (0, 14)]
PARTY = [(7.5, 6.5), (5.5, 7.5), (5.5, 5.5), (6.5, 8.5)]
FOES = [(8.5, 6.5), (8.5, 8.5), (10.5, 5.5), (11.5, 7.5), (10.5, 10.5)]

# On the map of the country, in pixels: the yard, and then each place that has a page.
PINS = [(520, 440), (190, 510), (740, 600), (1260, 180)]
MILES = Grid("none", scale=2, unit="miles")


def lay_out(stage: Stage) -> None:
    _country(stage, _yard(stage))


def _yard(stage: Stage) -> Scene:
    send = partial(stage.send, stage.rm)
    picture = ContentFile(painted_yard(), f"yard {COLUMNS}x{ROWS}.webp")
    scene: Scene = send(UploadScene("The yard", picture, Pyramid(*at(COLUMNS, ROWS)))).value
    send(PaintFog(scene.key, revealing=True, shape="polygon", points=tuple(_path(IN_SIGHT))))
    send(SetFightScene(stage.campaign.fight, scene.key))
    spots = {"player": iter(PARTY), "creature": iter(FOES)}
    for token, kind in scene.tokens.values_list("key", "character__kind"):
        send(MoveToken(scene.key, token, *at(*next(spots[kind]))))
    for waiting in stage.campaign.encounters.plans().filter(runs=0):
        send(AddTokens(scene.key, *at(19.5, 4.5), fight=waiting.key))
    send(ShowScene(scene.key))
    return scene


def _country(stage: Stage, yard: Scene) -> None:
    """The journal's own sketch, with a pin for each place that has a page."""
    send = partial(stage.send, stage.rm)
    with stage.campaign.images.get().file.open() as sketch:
        picture = ContentFile(sketch.read(), "country.webp")
    scene = send(UploadScene("The country", picture, Pyramid(*Image.open(picture).size))).value
    send(SetGrid(scene.key, MILES))
    send(PaintFog(scene.key, revealing=True, shape="all"))
    send(AddPin(scene.key, *PINS[0], f"scene:{yard.key}"))
    places = stage.campaign.pages.filter(kind="place").order_by("id")
    for page, spot in zip(places, PINS[1:], strict=False):
        send(AddPin(scene.key, *spot, f"page:{page.key}"))
    send(EditScene(scene.key, scene.name, known=True))


@cache
def painted_yard() -> bytes:
    chance, size = Random(0), at(COLUMNS, ROWS)
    mottle = Image.frombytes("L", (44, 28), chance.randbytes(44 * 28))
    sheet = ImageOps.colorize(mottle, "#6c8a4b", "#819c58").resize(size, Image.Resampling.BICUBIC)
    pen = ImageDraw.Draw(sheet)
    pen.line(_path(ROAD), EARTH, 2 * CELL, "curve")
    pen.circle(at(10.5, 7.4), 2.9 * CELL, EARTH)
    pen.line(_path(STREAM), "#8a8562", CELL + 24, "curve")
    pen.line(_path(STREAM), WATER, CELL, "curve")
    sheet = sheet.filter(ImageFilter.BoxBlur(5))
    pen = ImageDraw.Draw(sheet, "RGBA")
    for plank in range(8):
        pen.rectangle(_box(0.4 + plank / 4, 7.4, 0.65 + plank / 4, 9), WOOD, WALL)
    for room in ROOMS:
        pen.rectangle(_box(*room), FLOOR)
    for left, top, right, bottom in ROOMS:
        pen.rectangle(_box(left - 0.1, top - 0.1, right + 0.1, bottom + 0.1), None, WALL, 13)
    for left, top, right, bottom in DOORS:
        pen.rectangle(_box(left - 0.12, top, right + 0.12, bottom), WOOD, WALL, 2)
    for x, y in CRATES:
        pen.rectangle(_box(x, y, x + 0.8, y + 0.8), WOOD, WALL, 3)
        pen.line(_box(x, y, x + 0.8, y + 0.8), WALL, 3)
    for radius, colour in ((30, WALL), (20, "#d2601a"), (10, "#f6c343")):
        pen.circle(at(10.5, 8.5), radius, colour)
    for x, y in TREES:
        pen.circle(at(x + 0.2, y + 0.25), 1.1 * CELL, "#0003")
        for reach, colour in ((0.55, "#2f5233"), (0.35, "#3f6a3c"), (0.15, "#557f47")):
            for _ in range(9):
                leaves = at(x + chance.uniform(-reach, reach), y + chance.uniform(-reach, reach))
                pen.circle(leaves, (reach + 0.1) * CELL, colour)
    sheet.save(file := BytesIO(), "WEBP", quality=85, method=0)
    return file.getvalue()


def at(x: float, y: float) -> Point:
    return round(x * CELL), round(y * CELL)


def _path(cells: Iterable[tuple[float, float]]) -> list[Point]:
    return [at(*each) for each in cells]


def _box(left: float, top: float, right: float, bottom: float) -> list[Point]:
    return [at(left, top), at(right, bottom)]
