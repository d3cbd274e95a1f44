"""NPCs. Players' characters and companions are never packed."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Any

from django.db.models import QuerySet
from msgspec import Meta, structs

from campaigns.writing import Action
from characters.models import Character
from characters.models.character import NOTES_LENGTH
from transfer.packs.kinds.base import Change, Kind, rename, track
from transfer.packs.kinds.sheets import Sheets
from transfer.packs.pieces import Keys, Piece
from transfer.shared.keys import KeyIfAny

Name = Annotated[str, Meta(max_length=70, pattern=r"\S")]
Notes = Annotated[str, Meta(max_length=NOTES_LENGTH)]


class NpcPiece(Piece, kw_only=True):
    name: Name
    sheet: dict[str, Any]
    notes: Notes = ""
    portrait: KeyIfAny = ""


class Npcs(Kind[NpcPiece]):
    slug, noun, piece, model, most = "npcs", "NPC", NpcPiece, Character, 5000

    @cached_property
    def sheets(self) -> Sheets:
        return Sheets(self.campaign)

    def rows(self) -> QuerySet[Character]:
        npcs = self.campaign.characters.existing().filter(kind=Character.Kind.NPC)
        return npcs.filter(status=Character.Status.ACTIVE)

    def packed(self, row: Character) -> NpcPiece:
        own = {name: getattr(row, name) for name in ("key", "name", "notes", "portrait")}
        return NpcPiece(sheet=self.sheets.packed(row.sheet), **own)

    def translated(self, piece: NpcPiece, keys: Keys) -> NpcPiece:
        sheet = self.sheets.translated(piece.sheet, keys)
        return structs.replace(piece, sheet=sheet, portrait=keys.row(piece.portrait))

    def checked(self, piece: NpcPiece) -> NpcPiece:
        return structs.replace(piece, sheet=self.sheets.checked(piece.name, piece.sheet))

    def write(self, action: Action, changes: Sequence[Change[NpcPiece]]) -> None:
        rows = self.stored(action, changes)
        for change in changes:
            piece, npc = change.piece, rows[change.piece.key]
            rename(npc, piece.name)
            npc.kind, npc.notes, npc.portrait = Character.Kind.NPC, piece.notes, piece.portrait
            npc.sheet = change.carried("sheet", change.was and npc.sheet, self.game.system.sheet)
            if change.was:
                action.store(npc, "notes", "portrait")
        track(action, rows.values())
