"""The map's Undo: which stroke it would take back, what that is called, and doing so."""

from campaigns.commands import Key
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play.combat.lineup import Lineup
from play.table import TableState
from rules.refusal import Refusal
from scenes import hiding, pins, placement, resetting, token_changes
from scenes.access import SceneCommand
from scenes.models import Scene, Stroke, Token
from scenes.visibility import Board

Verb = Stroke.Verb
FOG = (Verb.REVEAL, Verb.COVER, Verb.FOG, Verb.RESET)


def next_for(viewer: Viewer, board: Board) -> Stroke | None:
    """The viewer's latest stroke, skipping any whose tokens left with a fight.

    Fog strokes are stored as differences, so the newest is undone first, whichever RM made it.
    """
    own = (each for each in board.strokes if each.by_id in (None, viewer.member.pk))
    stroke = next((each for each in own if not each.tokens or _tokens(board, each)), None)
    if stroke and stroke.verb in FOG:
        return next(each for each in board.strokes if each.verb in FOG)
    return stroke


def describe(viewer: Viewer, board: Board, stroke: Stroke) -> str:
    """The words after “Undo” on the button."""
    words = [stroke.get_verb_display()]
    if touched := _tokens(board, stroke):
        words.append(f"{len(touched)} tokens" if touched[1:] else _name(viewer, touched[0]))
    if stroke.by and stroke.by_id != viewer.member.pk:
        words.append(f"by {stroke.by.name}")
    return " ".join(words)


class UndoStroke(SceneCommand, tag="scene.undo"):
    stroke: Key  # The stroke that the button named. No other is undone in its place.

    def change(self, action: Action, scene: Scene) -> None:
        board = Board(TableState.of(action.campaign), scene)
        if (stroke := next_for(action.viewer, board)) is None:
            raise Refusal("There is nothing to undo on this scene.", "nothing-to-undo")
        if self.stroke != stroke.key:
            now = describe(action.viewer, board, stroke)
            raise Refusal(f"The map has just changed. Press again to undo {now}.", "stale")
        if stroke.verb == Verb.RESET:
            resetting.undo(scene, stroke.reset)
        scene.fog = scene.fog.patched(stroke.masks)
        scene.drawing = [*scene.drawing, *stroke.erased]
        scene.lines = [line for line in scene.lines if line.key != stroke.drawn]
        scene.layout = stroke.layout or scene.layout
        scene.save(update_fields=["masks", "drawing", "layout"])
        if stroke.verb in (Verb.HIDE, Verb.SHOW):
            hiding.set_hidden(action, _tokens(board, stroke)[0], hidden=stroke.verb == Verb.SHOW)
        else:
            token_changes.restore(stroke.tokens)
            _restore_fight_scenes(action, board, stroke)
            hiding.hide_combatants(action)
        stroke.delete()


def _restore_fight_scenes(action: Action, board: Board, stroke: Stroke) -> None:
    for encounter in board.table.encounters:
        if encounter.key in stroke.carried and encounter.key in board.scene.fights:
            scenes = action.campaign.scenes.existing()
            former = scenes.filter(key=stroke.carried[encounter.key]).first()
            placement.set_fight_scene(action, Lineup.load(encounter), former)


def _tokens(board: Board, stroke: Stroke) -> list[Token]:
    """The tokens that undoing the stroke would visibly change."""
    found = (board.by_id[pk] for pk in map(int, stroke.tokens) if pk in board.by_id)
    return [token for token in found if token.removed == (stroke.verb == Verb.REMOVE)]


def _name(viewer: Viewer, token: Token) -> str:
    place = pins.places(viewer, [token.leads_to]).get(token.leads_to)
    return token.name or (place.name if place else "a pin")
