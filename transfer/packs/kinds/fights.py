"""Prepared fights, with their creatures, their scene and their tokens' places."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Annotated, Any

from django.db.models import QuerySet
from msgspec import Meta, Struct, structs

from campaigns.game import CREATURE
from campaigns.writing import Action
from characters.models import Character
from play.combat.lineup import Lineup
from play.combat.plans import MAX_UNFINISHED
from play.models import Encounter
from rules import things
from rules.fields import Name, Words
from rules.turns import MAX_COMBATANTS, Combatant, Fight, Side
from scenes.models import Token
from transfer.packs.kinds import npcs
from transfer.packs.kinds.base import Change, Kind, rename, track, void
from transfer.packs.kinds.scenes import Spot
from transfer.packs.kinds.sheets import Sheets
from transfer.packs.pieces import Keys, Piece
from transfer.shared.faults import BadData
from transfer.shared.keys import KeyIfAny


class Copy(Struct, kw_only=True):
    """One copy of a creature."""

    name: npcs.Name
    creature: things.Key = ""
    copy_of: Words = ""
    sheet: dict[str, Any]
    notes: npcs.Notes = ""
    portrait: KeyIfAny = ""


class Fighter(Struct, kw_only=True):
    """It is either an `npc` or a `copy`."""

    order: int
    npc: KeyIfAny = ""
    copy: Copy | None = None
    side: Side = "foes"
    hidden: bool = False
    spot: Spot | None = None


class FightPiece(Piece, kw_only=True):
    name: Name
    scene: KeyIfAny = ""
    # By name, so that changes to different fighters can be merged.
    fighters: Annotated[dict[str, Fighter], Meta(max_length=MAX_COMBATANTS)] = {}


class Fights(Kind[FightPiece]):
    slug, noun, piece, model, most = "fights", "fight", FightPiece, Encounter, MAX_UNFINISHED

    @cached_property
    def sheets(self) -> Sheets:
        return Sheets(self.campaign)

    def rows(self) -> QuerySet[Encounter]:
        return self.campaign.encounters.plans()

    def packed(self, row: Encounter) -> FightPiece:
        scene = self.campaign.scenes.existing().without_drawing().of_fight(row.key)
        tokens = scene.tokens.filter(fight=row.key, removed=False) if scene else ()
        spots = {token.character_id: Spot(**Spot.fields_of(token)) for token in tokens}
        fighters: dict[str, Fighter] = {}
        for key, character in Lineup.load(row).characters.items():
            if character.is_with_party or character.void:
                continue
            part, spot = row.fight.combatants[key], spots.get(character.pk)
            fighter = Fighter(order=len(fighters), side=part.side, hidden=part.hidden, spot=spot)
            if character.kind == Character.Kind.NPC:
                fighter.npc = key
            else:
                own = {name: getattr(character, name) for name in ("name", "notes", "portrait")}
                sheet = self.sheets.packed(character.sheet)
                fighter.copy = Copy(
                    creature=part.creature, copy_of=part.copy_of, sheet=sheet, **own
                )
            label = fighter.npc or things.free_key(character.name, fighters)
            fighters[label] = fighter
        where = scene.key if scene else ""
        return FightPiece(key=row.key, name=row.name, scene=where, fighters=fighters)

    def translated(self, piece: FightPiece, keys: Keys) -> FightPiece:
        scene, fighters = keys.row(piece.scene), dict[str, Fighter]()
        for label, old in sorted(piece.fighters.items(), key=lambda pair: pair[1].order):
            each = structs.replace(old, order=len(fighters), spot=old.spot if scene else None)
            if copy := each.copy:
                each.copy = structs.replace(
                    copy,
                    creature=keys.thing_key(CREATURE, copy.creature),
                    sheet=self.sheets.translated(copy.sheet, keys),
                    portrait=keys.row(copy.portrait),
                )
                fighters[label] = each
            elif npc := keys.row(each.npc):
                fighters[npc] = structs.replace(each, npc=npc)
        return structs.replace(piece, scene=scene, fighters=fighters)

    def count(self) -> int:
        return self.campaign.encounters.unfinished().count()

    def checked(self, piece: FightPiece) -> FightPiece:
        for each in piece.fighters.values():
            if bool(each.npc) == bool(each.copy):
                raise BadData("a fighter must be either an NPC or a creature")
            if each.copy:
                each.copy.sheet = self.sheets.checked(each.copy.name, each.copy.sheet)
        return piece

    def write(self, action: Action, changes: Sequence[Change[FightPiece]]) -> None:
        rows = self.stored(action, changes)
        self._clear(action, [row for row in rows.values() if row.pk])
        for piece in (change.piece for change in changes):
            cast = self._cast(action, piece)
            combatants = {character.key: _combatant(fighter) for fighter, character in cast}
            rename(row := rows[piece.key], piece.name)
            row.fight = Fight(order=tuple(combatants), combatants=combatants)
            if scene := action.campaign.scenes.existing().filter(key=piece.scene).first():
                scene.fights = sorted({*scene.fights, row.key})
                scene.save(update_fields=["fights"])
                tokens = [
                    Token(scene=scene, character=who, fight=row.key, **Spot.fields_of(each.spot))
                    for each, who in cast
                    if each.spot
                ]
                for token in tokens:
                    token.x, token.y = scene.pyramid.nearest(token.point)
                Token.objects.bulk_create(tokens)
        track(action, rows.values())

    def shown(self, keys: Collection[str]) -> Iterable[str]:
        return self.rows().filter(key__in=keys, runs__gt=0).values_list("key", flat=True)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        self._clear(action, rows := list(self.rows().filter(key__in=keys)))
        void(action, rows)

    def _cast(self, action: Action, piece: FightPiece) -> list[tuple[Fighter, Character]]:
        fighters = sorted(piece.fighters.values(), key=lambda each: each.order)
        named = self.campaign.characters.filter(key__in=[each.npc for each in fighters])
        found = {npc.key: npc for npc in named.filter(kind=Character.Kind.NPC)}
        cast = []
        for each in fighters:
            if copy := each.copy:
                own = {name: getattr(copy, name) for name in ("name", "notes", "portrait")}
                creature = Character(campaign=action.campaign, kind=Character.Kind.CREATURE, **own)
                creature.sheet = self.sheets.decoded(copy.sheet)
                cast.append((each, creature))
            elif each.npc in found:
                cast.append((each, found[each.npc]))
        action.add(*(character for each, character in cast if each.copy))
        return cast

    def _clear(self, action: Action, plans: Sequence[Encounter]) -> None:
        """Take away their creatures, their tokens and their scenes. Their runs have their own."""
        keys, cast = {plan.key for plan in plans}, [k for plan in plans for k in plan.fight.order]
        void(action, self.campaign.characters.filter(key__in=cast, kind=Character.Kind.CREATURE))
        Token.objects.filter(scene__campaign=self.campaign, fight__in=keys).delete()
        for scene in self.campaign.scenes.without_drawing().filter(fights__overlap=list(keys)):
            scene.fights = [key for key in scene.fights if key not in keys]
            scene.save(update_fields=["fights"])


def _combatant(fighter: Fighter) -> Combatant:
    copy = fighter.copy
    origin = (copy.copy_of, copy.creature) if copy else ("", "")
    return Combatant(fighter.side, fighter.hidden, copy_of=origin[0], creature=origin[1])
