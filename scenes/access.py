"""Looking up scenes and tokens by key."""

from campaigns.refusals import NotFound, find
from campaigns.viewer import Viewer
from play.table import TableState
from scenes.models import Scene, Token
from scenes.visibility import UNUSED, Board


def scene_for(viewer: Viewer, key: str) -> Scene:
    """To a player, one that was never shown is missing."""
    scene = find(Scene.objects.visible_to(viewer), key=key)
    scene.campaign = viewer.campaign
    return scene


def token_on(viewer: Viewer, scene: str, key: str) -> tuple[Board, Token]:
    """Whether or not the viewer sees it. It takes one query, since moves are so frequent."""
    rows = Token.objects.filter(scene__campaign=viewer.campaign, scene__deleted=False)
    rows = rows.select_related("scene", "character").defer("scene__drawing", *UNUSED)
    token = find(rows, scene__key=scene, key=key)
    token.scene.campaign = viewer.campaign
    board = Board(TableState.of(viewer.campaign), token.scene)
    if not board.holds(token):
        raise NotFound
    return board, token
