"""A scene's live panels. There are several, so that a change resends only what it affects."""

from typing import Any, NamedTuple, cast

import msgspec
from django.utils.html import json_script
from django.utils.safestring import SafeString

from campaigns.panels import Panel, Patch
from campaigns.rows import Row
from campaigns.viewer import Viewer
from play.live import panels
from play.live.panels import Changed
from play.live.panels.order import OrderPanel, is_listed
from play.table import TableState
from scenes import undo
from scenes.lines import Path
from scenes.models import Token
from scenes.pins import PinTarget
from scenes.visibility import Board, onlooker

Parts = list[Panel | Patch]
TOKEN = "scenes/token.jinja#row"


class MapPanel(Panel, kw_only=True):
    """The map's frame and toolbar. The other panels are inside it."""

    template = "scenes/map.jinja"
    key: str = ""  # Blank if no scene is shown.
    name: str = ""
    is_rm: bool = False
    is_shown: bool = False
    may_ping: bool = False

    id = "scene"


class DataPanel(Panel, kw_only=True):
    """JSON for the script that draws the map."""

    template = "scenes/data.jinja"
    key: str
    part: str
    data: dict[str, Any]

    @property
    def id(self) -> str:
        return f"scene-{self.part}"

    @property
    def script(self) -> SafeString:
        return json_script(msgspec.to_builtins(self.data))


class TokenRow(NamedTuple):
    """A token as the viewer sees it, less what changes often.

    Its position is in a `DataPanel`. The browser copies its character's health, effects and turn
    from the turn order, so that a roll redraws no token.
    """

    key: str
    name: str
    portrait: str
    size: int
    side: str
    hidden: bool
    waiting: bool  # Its fight has not started, so players do not see it yet.
    movable: bool
    character: str  # Its key, if the viewer has a row for them in the turn order or the party.
    place: PinTarget | None
    stat_block: str  # Its character's key, if the viewer holds one that has a stat block.


class TokensPanel(Panel, kw_only=True):
    template = "scenes/tokens.jinja"
    key: str
    tokens: list[Row]
    is_rm: bool

    id = "scene-tokens"


class UndoPanel(Panel, kw_only=True):
    template = "scenes/undo.jinja"
    key: str
    stroke: str = ""  # The key of the stroke that would be undone.
    words: str = ""

    id = "scene-undo"


@panels.register()
def at_the_table(viewer: Viewer, table: TableState) -> list[Panel]:
    if table.campaign.scene and (board := Board.shared(table, table.campaign.scene)):
        return of_board(viewer, board)
    return [MapPanel.within(table.campaign)]


@panels.register_page("scene")
def on_its_page(viewer: Viewer, table: TableState, key: str, changed: Changed) -> Parts:
    return _page(viewer, table, key, changed, even_unknown=viewer.is_rm)


@panels.register_page("preview")
def player_preview(viewer: Viewer, table: TableState, key: str, changed: Changed) -> Parts:
    player = onlooker(table.campaign)
    return _page(player, table, key, changed, even_unknown=True) if viewer.is_rm else []


def _page(
    viewer: Viewer, table: TableState, key: str, changed: Changed, *, even_unknown: bool
) -> Parts:
    """It has the turn order out of sight, for the tokens to copy from."""
    if changed is not None:
        return [OrderPanel.after(viewer, table, changed)]
    if (board := Board.shared(table, key)) and (even_unknown or board.scene.known):
        return [OrderPanel.of(viewer, table), *of_board(viewer, board)]
    return []


def of_board(viewer: Viewer, board: Board) -> list[Panel]:
    scene, campaign, seen = board.scene, board.table.campaign, board.seen_by(viewer)
    places = {
        "tokens": {token.key: (token.x, token.y, token.moves) for token, _ in seen},
        "signals": scene.signals if viewer.is_rm or scene.is_shown else [],
    }
    ground = {
        "width": scene.width,
        "height": scene.height,
        "grid": scene.grid,
        "fog": board.fog.versions(),
        "opening": board.fog.opening(),
        "lines": _lines(viewer, board),
    }
    return [
        MapPanel.within(
            campaign,
            key=scene.key,
            name=scene.name,
            is_rm=viewer.is_rm,
            is_shown=scene.is_shown,
            may_ping=scene.is_shown and bool(viewer.member.pk),
        ),
        DataPanel.within(campaign, key=scene.key, part="ground", data=ground),
        DataPanel.within(campaign, key=scene.key, part="places", data=places),
        TokensPanel.within(
            campaign,
            key=scene.key,
            tokens=[_token_row(viewer, board, token, place) for token, place in seen],
            is_rm=viewer.is_rm,
        ),
        *([_undo(viewer, board)] if viewer.is_rm else []),
    ]


def _undo(viewer: Viewer, board: Board) -> UndoPanel:
    offer = {}
    if stroke := undo.next_for(viewer, board):
        offer = {"stroke": stroke.key, "words": undo.describe(viewer, board, stroke)}
    return UndoPanel.within(board.table.campaign, key=board.scene.key, **offer)


def _lines(viewer: Viewer, board: Board) -> list[tuple[str, str, list[Path]]]:
    if viewer.is_rm:
        return [(line.key, line.colour, [line.points]) for line in board.scene.lines]
    cut = ((line, line.out_of(board.fog)) for line in board.scene.lines)
    return [(line.key, line.colour, pieces) for line, pieces in cut if pieces]


def _token_row(viewer: Viewer, board: Board, token: Token, place: PinTarget | None) -> Row:
    """Shared with the other viewers who see the same."""
    character, table, movable = token.character, board.table, board.may_move(viewer, token)
    key = character.key if character and is_listed(viewer, table, character) else ""
    read = (
        character.key
        if character and character.is_held_by(viewer) and character.has_stat_block
        else ""
    )
    if (seen_as := (Token, token.pk, viewer.is_rm, movable, key, read)) in table.shared:
        return cast(Row, table.shared[seen_as])
    shown = TokenRow(
        key=token.key,
        name=place.name if place else token.name,
        portrait=character.portrait if character else "",
        size=token.size,
        side="foes" if token.fight else "neither",
        hidden=board.is_concealed(token),
        waiting=board.is_waiting(token),
        movable=movable,
        character=key,
        place=place,
        stat_block=read,
    )
    facts = shown, table.campaign.pk, board.scene.key, viewer.is_rm
    row = table.shared[seen_as] = Row(f"token-{token.key}", TOKEN, *facts)
    return row
