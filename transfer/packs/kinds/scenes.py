"""Scenes as they were before play, all under fog. A fight carries its own tokens."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

from django.core.files.storage import default_storage
from django.db.models import Q, QuerySet, Sum
from msgspec import Meta, Struct, structs

from campaigns.writing import Action
from characters.models import Character
from scenes import lifecycle, pins
from scenes.grid import Grid
from scenes.lines import MOST_LINES, Line, Pixel
from scenes.models import NAME_LENGTH, Name, Scene, Token
from scenes.opening import Opening, Place
from scenes.pyramid import Pyramid
from scenes.tokens import MAX_TOKENS
from transfer.packs.kinds.base import Change, Kind
from transfer.packs.pieces import Checksum, Keys, Piece
from transfer.shared import maps
from transfer.shared.faults import BadData
from transfer.shared.keys import Key, KeyIfAny, TargetId


class Spot(Struct, kw_only=True):
    x: Pixel
    y: Pixel
    size: Literal[1, 2, 3, 4, 6] = 1
    hidden: bool = False

    @staticmethod
    def fields_of(token: "Token | Spot") -> dict[str, Any]:
        return {name: getattr(token, name) for name in Spot.__struct_fields__}


class Marker(Spot, kw_only=True):
    """A token that is an NPC, a pin or only a label."""

    npc: KeyIfAny = ""
    leads_to: TargetId = ""
    label: Annotated[str, Meta(max_length=NAME_LENGTH)] = ""


class ScenePiece(Piece, kw_only=True):
    name: Name
    width: Pixel
    height: Pixel
    file: Checksum = ""  # Blank for a plain grid.
    grid: Grid = Grid()
    drawing: Annotated[list[Line], Meta(max_length=MOST_LINES)] = []
    tokens: Annotated[dict[Key, Marker], Meta(max_length=MAX_TOKENS)] = {}

    @property
    def pyramid(self) -> Pyramid:
        return Pyramid(self.width, self.height)


class Scenes(Kind[ScenePiece]):
    slug, noun, piece, model, most = "scenes", "scene", ScenePiece, Scene, lifecycle.MAX_SCENES
    longest_name, in_any_game = NAME_LENGTH, True
    _pictures: dict[str, Scene]  # By key, an unsaved scene that holds each new picture.

    def rows(self) -> QuerySet[Scene]:
        return self.campaign.scenes.existing()

    def packed(self, row: Scene) -> ScenePiece:
        opening, tokens = row.opening or Opening(), {}
        for token in _placed(row).select_related("character"):
            place = opening.places.get(token.key, token)
            if not place.removed:
                spot: dict[str, Any] = {"x": place.x, "y": place.y, "hidden": place.hidden}
                tokens[token.key] = Marker(
                    npc=token.character.key if token.character else "",
                    leads_to=token.leads_to,
                    label=token.label,
                    **Spot.fields_of(token) | spot,
                )
        drawing = row.lines if opening.drawing is None else opening.drawing
        own = {name: getattr(row, name) for name in ("key", "name", "width", "height", "grid")}
        return ScenePiece(file=self.file_of(row), drawing=drawing, tokens=tokens, **own)

    def file_of(self, scene: Scene) -> str:
        return self.files.add(partial(_content, scene.picture.name or ""))

    def finds_deleted_picture(self, piece: ScenePiece) -> bool:
        """Look for its picture among the deleted scenes, where `_repaint` puts an old one."""
        alike = self.campaign.scenes.filter(deleted=True, width=piece.width, height=piece.height)
        return not piece.file or any(self.file_of(each) == piece.file for each in alike)

    def translated(self, piece: ScenePiece, keys: Keys) -> ScenePiece:
        """A token is left out if the campaign has nothing for what it stands for."""
        tokens = {}
        for key, token in piece.tokens.items():
            kind, _, target = token.leads_to.partition(":")
            npc, target = keys.row(token.npc), keys.linked(target)
            if bool(npc) == bool(token.npc) and bool(target) == bool(token.leads_to):
                tokens[key] = structs.replace(
                    token, npc=npc, leads_to=target and f"{kind}:{target}"
                )
        return structs.replace(piece, tokens=tokens)

    def count(self) -> int:
        return self.campaign.scenes.count()

    def checked(self, piece: ScenePiece) -> ScenePiece:
        maps.check(piece.pyramid, {}, piece.drawing)
        for token in piece.tokens.values():
            is_known = not token.leads_to or token.leads_to.partition(":")[0] in pins.KINDS
            if not (is_known and piece.pyramid.holds((token.x, token.y))):
                raise BadData("a token does not fit the scene")
        return piece

    def prepare(self, changes: Sequence[Change[ScenePiece]]) -> None:
        stored = self.campaign.scenes.aggregate(total=Sum("size", default=0))["total"]
        self._pictures = {}
        for change in changes:
            piece, was = change.piece, change.was
            if not was or (was.file, was.pyramid) != (piece.file, piece.pyramid):
                self._pictures[piece.key] = holder = Scene(width=piece.width, height=piece.height)
                if piece.file:
                    maps.store(holder, self.files.read(piece.file), stored)
                    self.files.stored.append(holder.picture)
                    stored += holder.size

    def write(self, action: Action, changes: Sequence[Change[ScenePiece]]) -> None:
        rows = self.stored(action, changes)
        npcs = self.campaign.characters.filter(kind=Character.Kind.NPC)
        ids = dict(npcs.values_list("key", "pk"))
        for change in changes:
            piece, scene = change.piece, rows[change.piece.key]
            if holder := self._pictures.get(piece.key):
                _repaint(action, scene, holder)
            if holder or change.is_stranger:
                _hide(action, scene)
            was = None if holder else change.was
            had = was.tokens if was else {}
            changed = {key: token for key, token in piece.tokens.items() if token != had.get(key)}
            scene.name, scene.grid = piece.name, piece.grid
            if not was or was.drawing != piece.drawing:
                scene.lines = piece.drawing
            if opening := scene.opening:
                places = {key: Place(each.x, each.y, each.hidden) for key, each in changed.items()}
                scene.opening = Opening(opening.masks, piece.drawing, opening.places | places)
            scene.save()
            scene.forget_strokes()
            scene.tokens.filter(key__in=[*changed, *(had.keys() - piece.tokens.keys())]).delete()
            Token.objects.bulk_create(
                Token(
                    scene=scene,
                    key=key,
                    character_id=ids.get(token.npc),
                    leads_to=token.leads_to,
                    label=token.label,
                    **Spot.fields_of(token),
                )
                for key, token in changed.items()
            )

    def shown(self, keys: Collection[str]) -> Iterable[str]:
        return self.rows().filter(key__in=keys, known=True).values_list("key", flat=True)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        self.rows().filter(key__in=keys).delete()


def _placed(scene: Scene) -> QuerySet[Token]:
    npc = Q(character__kind=Character.Kind.NPC, character__void=False)
    return scene.tokens.filter(Q(character=None) | npc, fight="")


def _repaint(action: Action, scene: Scene, holder: Scene) -> None:
    """Give it the holder's picture. Any old one goes to the deleted scenes, to be had back."""
    picture = ("picture", "size", "width", "height")
    if scene.pk:
        old = {name: getattr(scene, name) for name in (*picture, "name", "layout")}
        if scene.picture:
            action.campaign.scenes.create(deleted=True, **old)
        scene.tokens.all().delete()
    for name in picture:
        setattr(scene, name, getattr(holder, name))


def _hide(action: Action, scene: Scene) -> None:
    if scene.is_shown:
        lifecycle.put_on_table(action, None)
    scene.masks, scene.known, scene.opening = {}, False, None


def _content(name: str) -> bytes:
    if name:
        with suppress(FileNotFoundError), default_storage.open(name) as file:
            return bytes(file.read())
    return b""
