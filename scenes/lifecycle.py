"""Making scenes, showing them and getting rid of them."""

import re

from django.core.files import File
from django.db.models import Sum
from msgspec import structs

from campaigns.models import new_key
from campaigns.writing import Action
from rules.refusal import Refusal
from scenes import grid
from scenes.grid import Grid
from scenes.models import Scene
from scenes.pyramid import Point, Pyramid

MB = 2**20
MAX_UPLOAD = 50 * MB
# Low enough that a campaign's archive can still be imported.
MAX_STORED = 750 * MB
MAX_SCENES = 1000
BLANK_CELL = 70
USUAL_CELLS = 30
SIGNALS_KEPT = 6
# Map makers put the number of squares in the file's name.
STATED_SQUARES = re.compile(r"(?<!\d)(\d{1,3}) ?[x×] ?(\d{1,3})(?!\d)", re.IGNORECASE)


def from_picture(action: Action, name: str, file: "File[bytes]", pyramid: Pyramid) -> Scene:
    stored = action.campaign.scenes.aggregate(total=Sum("size", default=0))["total"]
    if stored + file.size > MAX_STORED:
        raise Refusal(
            f"This campaign's maps have reached {MAX_STORED // MB} MB. Delete some for good first."
        )
    scene = _new(action, name, pyramid)
    scene.grid = Grid(cell=_likely_cell(file.name or "", pyramid))
    scene.size = file.size
    scene.picture.save("map", file)
    return scene


def blank(action: Action, name: str, columns: int, rows: int) -> Scene:
    scene = _new(action, name, Pyramid(columns * BLANK_CELL, rows * BLANK_CELL))
    scene.grid = Grid(cell=BLANK_CELL)
    scene.save()
    return scene


def show(action: Action, scene: Scene) -> None:
    scene.known, scene.signals = True, []
    scene.save(update_fields=["known", "signals"])
    scene.forget_strokes()
    _put_up(action, scene.key)


def put_away(action: Action) -> None:
    """The players can still open it from their list."""
    _put_up(action, "")


def edit(action: Action, scene: Scene, name: str, *, known: bool) -> None:
    if known and not scene.known:
        scene.forget_strokes()
    scene.name, scene.known = name, known
    scene.save(update_fields=["name", "known"])
    if scene.is_shown and not known:
        put_away(action)


def line_up(action: Action, scene: Scene, wanted: Grid) -> None:
    """Tokens stay where they are on the picture, since moving one could bring it out of the fog."""
    period = 2 * grid.PITCH * wanted.cell
    across = period if wanted.kind == "columns" else wanted.cell
    down = period if wanted.kind == "rows" else wanted.cell
    scene.grid = structs.replace(wanted, x=_reduced(wanted.x, across), y=_reduced(wanted.y, down))
    scene.save(update_fields=["layout"])


def ping(action: Action, scene: Scene, point: Point, span: int = 0) -> None:
    """With a `span`, every screen turns to the spot, and shows that many pixels across."""
    x, y = scene.pyramid.nearest(point)
    signal = {"key": new_key(), "by": action.member.name, "x": x, "y": y, "span": span}
    scene.signals = [*scene.signals, signal][-SIGNALS_KEPT:]
    scene.save(update_fields=["signals"])


def delete(action: Action, scene: Scene) -> None:
    """It can be restored, and is then unseen until it is shown again."""
    scene.deleted, scene.known, scene.fights = True, False, []
    scene.save(update_fields=["deleted", "known", "fights"])
    if scene.is_shown:
        put_away(action)


def restore(action: Action, scene: Scene) -> None:
    scene.deleted = False
    scene.save(update_fields=["deleted"])


def destroy(action: Action, scene: Scene) -> None:
    if not scene.deleted:
        raise Refusal("Delete it first.")
    scene.delete()


def _new(action: Action, name: str, pyramid: Pyramid) -> Scene:
    if action.campaign.scenes.count() >= MAX_SCENES:
        raise Refusal(f"A campaign holds {MAX_SCENES:,} scenes. Delete some for good first.")
    return Scene(campaign=action.campaign, name=name, width=pyramid.width, height=pyramid.height)


def _put_up(action: Action, key: str) -> None:
    action.campaign.scene = key
    action.campaign.save(update_fields=["scene"])


def _reduced(offset: float, period: float) -> float:
    """The same grid, with its first cell in the picture's corner."""
    return round((offset + period / 2) % period - period / 2, 2)


def _likely_cell(filename: str, pyramid: Pyramid) -> float:
    cell = max(pyramid) / USUAL_CELLS
    for found in STATED_SQUARES.findall(filename):
        fewer, more = sorted(map(int, found))
        if fewer and abs(max(pyramid) / more * fewer / min(pyramid) - 1) < 0.01:
            cell = max(pyramid) / more
    return round(min(max(cell, grid.SMALLEST), grid.LARGEST), 2)
