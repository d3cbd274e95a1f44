"""The RM's changes to a map, each kept as a stroke that the map's Undo can take back."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from campaigns import notify
from campaigns.log.changes import as_json
from campaigns.models import Member, new_key
from campaigns.writing import Action
from play.combat import combatants
from play.combat.lineup import Lineup
from rules.refusal import Refusal
from scenes import hiding, lifecycle, placement, token_changes
from scenes.fog import Shape
from scenes.grid import Grid
from scenes.lines import LONGEST, MOST_LINES, Colour, Line, Path
from scenes.models import Scene, Stroke, Token
from scenes.pyramid import Point
from scenes.visibility import Board

STROKES_KEPT = 100

Verb = Stroke.Verb


def paint(action: Action, scene: Scene, shape: Shape, *, revealing: bool) -> None:
    was = scene.fog
    scene.fog = was.painted(shape, revealing=revealing)
    if patch := scene.fog.patch_to(was):
        scene.save(update_fields=["masks"])
        _remember(action.member, scene, Verb.REVEAL if revealing else Verb.COVER, masks=patch)


def draw(action: Action, scene: Scene, points: Path, colour: Colour) -> None:
    line = Line(new_key(), colour, tuple(map(scene.pyramid.nearest, points)))
    if len(scene.drawing) >= MOST_LINES:
        raise Refusal(f"A scene holds {MOST_LINES} lines. Erase some first.")
    if line.length > LONGEST:
        raise Refusal("That line is too long. Draw it in parts.")
    scene.lines = [*scene.lines, line]
    scene.save(update_fields=["drawing"])
    _remember(action.member, scene, Verb.DRAW, drawn=line.key)


def erase(action: Action, scene: Scene, keys: list[str]) -> None:
    lines = scene.lines
    if erased := [line for line in lines if line.key in keys]:
        scene.lines = [line for line in lines if line.key not in keys]
        scene.save(update_fields=["drawing"])
        _remember(action.member, scene, Verb.ERASE, erased=as_json(erased))


def line_up(action: Action, scene: Scene, grid: Grid) -> None:
    was = as_json(scene.grid)
    lifecycle.line_up(action, scene, grid)
    if scene.layout != was:
        _remember(action.member, scene, Verb.GRID, layout=was)


def move(member: Member, board: Board, token: Token, point: Point) -> None:
    """A player's moves are their own, and the RM's Undo leaves them alone."""
    x, y = token.point
    placement.move(board, token, point)
    if member.is_rm and token.point != (x, y):
        _remember(member, board.scene, Verb.MOVE, tokens={token.pk: {"x": x, "y": y}})
        notify.campaign_changed(member.campaign_id)  # So that Undo names it without delay.


@contextmanager
def adding(
    action: Action, scene: Scene, near: Point, fight: Lineup | None = None, *, hidden: bool = False
) -> Iterator[None]:
    """One stroke for the tokens that the block adds, and those of a prepared `fight`."""
    carried = {}
    with token_changes.watching(scene.tokens.all()) as before:
        yield
        if fight:
            key = fight.encounter.key
            if key not in scene.fights:
                former = action.campaign.scenes.carrying(key)
                carried[key] = former.key if former else ""
            if hidden and (in_view := fight.in_view()):
                combatants.set_hidden(action, fight, *in_view, hidden=True)
            placement.carry(action, fight, scene, near, even_removed=True)
    if before:
        _remember(action.member, scene, Verb.ADD, tokens=before, carried=carried)
    hiding.hide_combatants(action)


def edit(action: Action, token: Token, *, hidden: bool | None = None, **changes: Any) -> None:
    with token_changes.watching(Token.objects.filter(pk=token.pk)) as before:
        placement.edit(action, token, **changes)
    if before:
        _remember(action.member, token.scene, Verb.CHANGE, tokens=before)
    if hidden is not None:
        hiding.set_hidden(action, token, hidden=hidden)
        verb = Verb.HIDE if hidden else Verb.SHOW
        _remember(action.member, token.scene, verb, tokens={token.pk: {}})


def remove(action: Action, token: Token) -> None:
    token.removed = True
    token.save(update_fields=["removed"])
    _remember(action.member, token.scene, Verb.REMOVE, tokens={token.pk: {"removed": False}})


def _remember(member: Member, scene: Scene, verb: str, **replaced: Any) -> None:
    scene.strokes.create(by=member, verb=verb, **replaced)
    scene.strokes.filter(pk__in=scene.strokes.order_by("-pk")[STROKES_KEPT:]).delete()
