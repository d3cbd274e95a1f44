"""Making scenes, showing them and deleting them."""

import re
from typing import Annotated

from django.core.files import File
from django.db.models import Sum
from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import Visited
from campaigns.models import Campaign
from campaigns.refusals import find
from campaigns.writing import Action
from rules.refusal import Refusal
from scenes import grid, hiding
from scenes.access import SceneCommand
from scenes.grid import Grid
from scenes.models import Name, Scene
from scenes.pyramid import Pyramid

MB = 2**20
MAX_UPLOAD = 50 * MB
# Low enough that a campaign's archive can still be imported.
MAX_STORED = 750 * MB
MAX_SCENES = 1000
BLANK_CELL = 70
USUAL_CELLS, MOST_CELLS = 30, 200
# Map makers put the number of squares in the file's name.
STATED_SQUARES = re.compile(r"(?<!\d)(\d{1,3}) ?[x×] ?(\d{1,3})(?!\d)", re.IGNORECASE)
KNOWN = Meta(
    title="Players can open it when it is not on the table",
    description="Showing a scene turns this on. They see only what is out of the fog.",
)

Cells = Annotated[int, Meta(ge=2, le=MOST_CELLS)]


class CreateBlankScene(Command, tag="scene.create"):
    name: Name
    columns: Cells
    rows: Cells

    def run(self, action: Action) -> Scene:
        scene = new(action, self.name, Pyramid(self.columns * BLANK_CELL, self.rows * BLANK_CELL))
        scene.grid = Grid(cell=BLANK_CELL)
        scene.save()
        return scene


class UploadScene(Command, tag="scene.upload"):
    is_internal = True
    name: Name
    picture: "File[bytes]"
    pyramid: Pyramid

    def run(self, action: Action) -> Scene:
        insist_room_for_picture(action, self.picture.size)
        scene = new(action, self.name, self.pyramid)
        scene.grid = Grid(cell=_likely_cell(self.picture.name or "", self.pyramid))
        scene.size = self.picture.size
        scene.picture.save("map", self.picture)
        return scene


class ShowScene(SceneCommand, tag="scene.show"):
    def change(self, action: Action, scene: Scene) -> None:
        if not scene.is_shown:
            action.note_for_recap(f"The scene {scene.name} is shown.", Visited(scene.key))
        put_on_table(action, scene)
        hiding.hide_combatants(action)


class PutSceneAway(Command, tag="scene.put-away"):
    """Take the scene off the table. The players can still open it from their list."""

    def run(self, action: Action) -> Campaign:
        put_on_table(action, None)
        return action.campaign


class EditScene(SceneCommand, tag="scene.edit"):
    name: Name
    known: Annotated[bool, KNOWN]

    def change(self, action: Action, scene: Scene) -> None:
        if self.known and not scene.known:
            scene.forget_strokes()
        scene.name, scene.known = self.name, self.known
        scene.save(update_fields=["name", "known"])
        if scene.is_shown and not self.known:
            put_on_table(action, None)


class DeleteScene(SceneCommand, tag="scene.delete"):
    """A soft delete. A restored scene is hidden from players until it is shown again."""

    def change(self, action: Action, scene: Scene) -> None:
        scene.deleted, scene.known = True, False
        scene.save(update_fields=["deleted", "known"])
        if scene.is_shown:
            put_on_table(action, None)


class RestoreScene(Command, tag="scene.restore"):
    scene: Key

    def run(self, action: Action) -> Scene:
        scene = find(action.campaign.scenes.all(), key=self.scene)
        scene.deleted = False
        scene.save(update_fields=["deleted"])
        return scene


class DestroyScene(Command, tag="scene.destroy"):
    scene: Key

    def run(self, action: Action) -> Scene:
        scene = find(action.campaign.scenes.all(), key=self.scene)
        if not scene.deleted:
            raise Refusal("Delete it first.")
        scene.delete()
        return scene


def put_on_table(action: Action, scene: Scene | None) -> None:
    if action.campaign.scene not in ("", scene and scene.key):
        _take_off(action.campaign.scenes.filter(key=action.campaign.scene).first())
    if scene:
        scene.known, scene.signals = True, []
        scene.opening = scene.opening or scene.as_it_is()
        scene.save(update_fields=["known", "signals", "prepared"])
        scene.forget_strokes()
    action.campaign.scene = scene.key if scene else ""
    action.campaign.save(update_fields=["scene"])


def insist_room_for_picture(action: Action, size: int) -> None:
    stored = action.campaign.scenes.aggregate(total=Sum("size", default=0))["total"]
    if stored + size > MAX_STORED:
        limit = f"This campaign's maps have reached {MAX_STORED // MB} MB."
        raise Refusal(f"{limit} Delete some for good first.")


def new(action: Action, name: str, pyramid: Pyramid) -> Scene:
    if action.campaign.scenes.count() >= MAX_SCENES:
        raise Refusal(f"A campaign holds {MAX_SCENES:,} scenes. Delete some for good first.")
    return Scene(campaign=action.campaign, name=name, width=pyramid.width, height=pyramid.height)


def _take_off(scene: Scene | None) -> None:
    """If nothing happened on it, what the RM does to it next is still preparation."""
    if scene and scene.opening == scene.as_it_is():
        scene.opening = None
        scene.save(update_fields=["prepared"])


def _likely_cell(filename: str, pyramid: Pyramid) -> float:
    cell = max(pyramid) / USUAL_CELLS
    for found in STATED_SQUARES.findall(filename):
        fewer, more = sorted(map(int, found))
        if fewer and abs(max(pyramid) / more * fewer / min(pyramid) - 1) < 0.01:
            cell = max(pyramid) / more
    return round(min(max(cell, grid.SMALLEST), grid.LARGEST), 2)
