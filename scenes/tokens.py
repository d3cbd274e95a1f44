"""Adding, moving, changing and removing tokens and pins."""

from math import dist
from typing import Annotated

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.refusals import Forbidden, Invalid, NotFound, find
from campaigns.writing import Action
from play.access import lineup_of, present_among
from play.combat import combatants
from play.table import TableState
from rules.refusal import Refusal
from scenes import hiding, pins, placement, token_changes
from scenes.access import SceneCommand, scene_for, token_on
from scenes.models import Name, Scene, Stroke, Token
from scenes.pyramid import Point
from scenes.tools import Coordinate
from scenes.visibility import Board

MAX_TOKENS = 300

Verb = Stroke.Verb


class AddTokens(SceneCommand, tag="token.add"):
    """Fill the free cells nearest to `x` and `y`. A character who has a token is skipped."""

    x: Coordinate
    y: Coordinate
    characters: Annotated[tuple[Key, ...], Meta(max_length=MAX_TOKENS)] = ()
    fight: Key | None = None  # A prepared fight. Starting it will then show this scene.
    label: Name | None = None  # The name of a plain marker to add.
    hidden: bool = False

    def change(self, action: Action, scene: Scene) -> None:
        with token_changes.watching(scene.tokens.all()) as before:
            self._place(action, scene)
            carried = self._bring_fight(action, scene, self.fight) if self.fight else {}
        if before:
            scene.add_stroke(action.member, Verb.ADD, tokens=before, carried=carried)
        hiding.hide_combatants(action)

    def _place(self, action: Action, scene: Scene) -> None:
        table, board = TableState.of(action.campaign), Board.load(scene, action.campaign)
        present = {each.key: each for each in present_among(action.viewer, self.characters)}
        if not present.keys() >= set(self.characters):
            raise NotFound
        placed = {token.character.key for token in board.standing if token.character}
        lacking = [present[key] for key in dict.fromkeys(self.characters) if key not in placed]
        _insist_room(board, len(lacking) + bool(self.label))
        cells = placement.free_cells(board, scene.pyramid.nearest((self.x, self.y)))
        for character in lacking:
            is_foe = table.is_fighting(character) and not character.is_with_party
            fight = action.campaign.fight if is_foe else ""
            placement.put(scene, character, next(cells), fight, hidden=self.hidden)
        if self.label:
            x, y = next(cells)
            scene.tokens.create(label=self.label, x=x, y=y, hidden=self.hidden)

    def _bring_fight(self, action: Action, scene: Scene, key: str) -> dict[str, str]:
        """Returns the scene that the fight had before, for `Stroke.carried`."""
        lineup, former = lineup_of(action.viewer, key), action.campaign.scenes.of_fight(key)
        if lineup.encounter.started:
            raise Refusal("That fight has begun already.")
        if self.hidden and (in_view := lineup.in_view()):
            combatants.set_hidden(action, lineup, *in_view, hidden=True)
        placement.set_fight_scene(action, lineup, scene, scene.pyramid.nearest((self.x, self.y)))
        return {} if former == scene else {key: former.key if former else ""}


class AddPin(Command, tag="pin.add"):
    """At `x` and `y`, unless another token is in the way."""

    scene: Key
    x: Coordinate
    y: Coordinate
    leads_to: Key
    hidden: bool = False

    def run(self, action: Action) -> Token:
        scene = scene_for(action.viewer, self.scene)
        if not pins.places(action.viewer, [self.leads_to]):
            raise NotFound
        _insist_room(board := Board.load(scene, action.campaign), 1)
        x, y = scene.pyramid.nearest((self.x, self.y))
        if any(dist(token.point, (x, y)) < scene.grid.cell for token in board.tokens):
            x, y = next(placement.free_cells(board, (x, y)))
        pin = scene.tokens.create(leads_to=self.leads_to, x=x, y=y, hidden=self.hidden)
        scene.add_stroke(action.member, Verb.ADD, tokens={pin.pk: None})
        return pin


class MoveToken(Command, tag="token.move"):
    """A move that everyone sees goes straight to their screens, before any panel is redrawn."""

    for_players = True
    scene: Key
    token: Key
    x: Coordinate
    y: Coordinate

    def run(self, action: Action) -> Token:
        viewer = action.viewer
        board, token = token_on(viewer, self.scene, self.token)
        if not board.may_move(viewer, token):
            is_seen = board.scene.known and token in dict(board.seen_by(viewer))
            raise Forbidden("That token is not yours to move.") if is_seen else NotFound()
        (x, y), was_seen = token.point, board.is_in_plain_sight(token)
        token.x, token.y = _snapped(token, board.scene.pyramid.nearest((self.x, self.y)))
        public = was_seen and board.is_in_plain_sight(token)
        public = public and board.scene.is_shown and not token.leads_to
        token.moves += public
        action.store(token, "x", "y", "moves")
        if public:
            action.flash = {"moved": {token.key: (*token.point, token.moves)}}
        # The map's Undo leaves players' moves alone.
        if viewer.is_rm and token.point != (x, y):
            board.scene.add_stroke(action.member, Verb.MOVE, tokens={token.pk: {"x": x, "y": y}})
        return token


class EditToken(Command, tag="token.edit"):
    """A field that is None is left unchanged."""

    scene: Key
    token: Key
    label: Name | None = None
    size: Token.Size | None = None
    borrower: Key | None = None  # The player who may also move it, or blank for nobody.
    hidden: bool | None = None

    def run(self, action: Action) -> Token:
        board, token = token_on(action.viewer, self.scene, self.token)
        if (self.label and not token.label) or (token.leads_to and (self.size or self.borrower)):
            raise Invalid("Only a marker can be renamed, and a pin is neither resized nor lent.")
        token.label = self.label or token.label
        if self.size:
            token.size = self.size
            token.x, token.y = _snapped(token, token.point)
        if self.borrower is not None:
            players = action.campaign.members.present().filter(is_rm=False)
            token.borrower = find(players, key=self.borrower) if self.borrower else None
        with token_changes.watching(Token.objects.filter(pk=token.pk)) as before:
            token.save(update_fields=["label", "size", "borrower", "x", "y"])
        if before:
            board.scene.add_stroke(action.member, Verb.CHANGE, tokens=before)
        if self.hidden is not None and self.hidden != board.is_concealed(token):
            hiding.set_hidden(action, token, hidden=self.hidden)
            verb = Verb.HIDE if self.hidden else Verb.SHOW
            board.scene.add_stroke(action.member, verb, tokens={token.pk: {}})
        return token


class RemoveToken(Command, tag="token.remove"):
    scene: Key
    token: Key

    def run(self, action: Action) -> Token:
        board, token = token_on(action.viewer, self.scene, self.token)
        token.removed = True
        token.save(update_fields=["removed"])
        board.scene.add_stroke(action.member, Verb.REMOVE, tokens={token.pk: {"removed": False}})
        return token


class SetFightScene(Command, tag="fight.scene"):
    """With no scene, the fight uses whichever is on the table when it starts."""

    fight: Key
    scene: Key = ""

    def run(self, action: Action) -> Scene | None:
        scene = scene_for(action.viewer, self.scene) if self.scene else None
        placement.set_fight_scene(action, lineup_of(action.viewer, self.fight), scene)
        hiding.hide_combatants(action)
        return scene


def _snapped(token: Token, point: Point) -> Point:
    """Pins ignore the grid."""
    scene = token.scene
    return point if token.leads_to else scene.pyramid.nearest(scene.grid.snapped(point, token.size))


def _insist_room(board: Board, more: int) -> None:
    if len(board.tokens) + more > MAX_TOKENS:
        raise Refusal(f"A scene holds {MAX_TOKENS} tokens and pins. Remove some first.")
