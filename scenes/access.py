"""Looking up scenes and tokens by key."""

from campaigns.commands import Command, Key
from campaigns.refusals import NotFound, find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play.table import TableState
from scenes.models import Scene, Token
from scenes.visibility import DEFERRED_FIELDS, Board


def scene_for(viewer: Viewer, key: str) -> Scene:
    """A player finds only the scenes that have been shown."""
    scene = find(Scene.objects.visible_to(viewer).defer("prepared"), key=key)
    scene.campaign = viewer.campaign
    return scene


class SceneCommand(Command):
    """Looks up a scene, applies `change` to it, and returns it."""

    scene: Key

    def run(self, action: Action) -> Scene:
        scene = scene_for(action.viewer, self.scene)
        self.change(action, scene)
        return scene

    def change(self, action: Action, scene: Scene) -> None:
        raise NotImplementedError


def token_on(viewer: Viewer, scene: str, key: str) -> tuple[Board, Token]:
    """The caller must check visibility. This takes one query, since moves are so frequent."""
    rows = Token.objects.filter(scene__campaign=viewer.campaign, scene__deleted=False)
    rows = rows.select_related("scene", "character")
    rows = rows.defer("scene__drawing", "scene__prepared", *DEFERRED_FIELDS)
    token = find(rows, scene__key=scene, key=key)
    token.scene.campaign = viewer.campaign
    board = Board(TableState.of(viewer.campaign), token.scene)
    if not board.holds(token):
        raise NotFound
    return board, token
