"""The catalogue. A thing has two keys: its row's, and the one by which records refer to it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, partial
from typing import Annotated, Any

import msgspec
from django.db.models import QuerySet
from msgspec import Meta, structs

from campaigns.game import CREATURE
from campaigns.log.changes import as_json
from campaigns.writing import Action
from characters import catalogue, catalogue_edits
from characters.models import Item
from rules import things
from rules.creatures import Creature
from rules.fields import Name, key_for
from rules.names import fold
from rules.resistances import DAMAGE_KIND
from rules.things import Ref
from transfer.packs.kinds.base import Change, Group, Kind
from transfer.packs.pieces import Keys, Piece, Place
from transfer.shared import records, values
from transfer.shared.faults import BadData

CAST = ("power", "spell")  # The lists whose things a creature's routine names by their keys.


class ThingPiece(Piece, kw_only=True):
    INCIDENTAL = ("starter",)

    name: Name
    list: Annotated[str, Meta(max_length=20)]
    record: dict[str, Any]  # Without its name.
    secret: bool = False
    starter: bool = False

    @classmethod
    def of(cls, item: Item, record: Any) -> "ThingPiece":
        flags = {"secret": item.secret, "starter": item.starter}
        return cls(key=item.key, name=record.name, list=item.kind, record=_data(record), **flags)

    @property
    def place(self) -> Place:
        return self.list, self.record["key"]


class Things(Kind[ThingPiece]):
    slug, noun, piece, model, most = "things", "thing", ThingPiece, Item, catalogue.MAX_ITEMS
    has_unique_names = True

    def rows(self) -> QuerySet[Item]:
        return self.campaign.items.all()

    def groups(self) -> list[Group]:
        lists = self.game.kinds
        return [Group(each.slug, each.plural, self.rows().filter(kind=each.slug)) for each in lists]

    def packed(self, row: Item) -> ThingPiece:
        return ThingPiece.of(row, catalogue.record_of(self.campaign.game, row))

    def translated(self, piece: ThingPiece, keys: Keys) -> ThingPiece:
        record = with_references(self._record(piece), keys)
        record = structs.replace(record, key=keys.thing_key(*piece.place))
        if isinstance(record, Creature):
            steps = (step.partition(":") for step in record.routine)
            routine = (
                f"{kind}{colon}{keys.thing_key(kind, key) if kind in CAST else key}"
                for kind, colon, key in steps
            )
            picture = keys.row(record.picture)
            record = structs.replace(record, routine=tuple(routine), picture=picture)
        return structs.replace(piece, record=_data(record))

    @cached_property
    def places(self) -> dict[Place, str]:
        """The key of each thing's row."""
        return {(kind, thing): key for key, kind, thing, _ in self._listed}

    @cached_property
    def _listed(self) -> list[tuple[str, str, Any, str]]:
        rows = self.rows().order_by().values_list("key", "kind", "data", "name")
        return [(key, kind, data["key"], name) for key, kind, data, name in rows]

    @cached_property
    def present(self) -> dict[str, str]:
        return {key: f"{kind}/{fold(name)}" for key, kind, _, name in self._listed}

    def clashes_by(self, piece: ThingPiece) -> str:
        return f"{piece.list}/{fold(piece.name)}"

    def named(self, kind: str, name: str) -> str:
        """The key of its row, for a sheet that holds only a name, as it does a race's."""
        return self._by_name.get(f"{kind}/{fold(name)}", "")

    @cached_property
    def _by_name(self) -> dict[str, str]:
        return {name: key for key, name in self.present.items()}

    def references(self, named: Sequence[tuple[ThingPiece, str, str]]) -> dict[Place, Ref]:
        """How records here will refer to each piece, given its row's key and its name here.

        A new thing keeps the key that it came with, unless something here has that.
        """
        own = {key: thing for key, _, thing, _ in self._listed}
        # A field can refer to several lists, so a renamed thing's key is reserved in them all.
        reserved = {thing for _, _, thing, name in self._listed if thing != key_for(name)}
        taken = {each.slug: set(reserved) for each in self.game.kinds}
        for kind, thing in self.places:
            taken[kind].add(thing)
        found = {}
        for piece, key, name in named:
            kind, wanted = piece.place
            thing = own.get(key) or things.free_key(wanted, taken[kind])
            taken[kind].add(thing)
            found[piece.place] = Ref(key=thing, name=name)
        return found

    def noun_for(self, piece: ThingPiece) -> str:
        return piece.list.replace("-", " ")

    def prefers_mine(self, piece: ThingPiece) -> bool:
        """A second Swords would be a skill that nobody in the party has."""
        section = self.game.section_for(piece.list)
        return piece.list == DAMAGE_KIND or bool(section and section.one_each)

    def checked(self, piece: ThingPiece) -> ThingPiece:
        records.within_reason(record := self._record(piece))
        secret = piece.secret or piece.list == CREATURE
        return structs.replace(piece, record=_data(record), secret=secret)

    def differences(self, old: ThingPiece, new: ThingPiece) -> Iterable[str]:
        was, now = (each.record | {"name": each.name, "secret": each.secret} for each in (old, new))
        return values.differences(was, now)

    def write(self, action: Action, changes: Sequence[Change[ThingPiece]]) -> None:
        rows, renamed = self.stored(action, changes), []
        with catalogue_edits.saving(action, list(rows.values())):
            for change in changes:
                piece, item = change.piece, rows[change.piece.key]
                item.kind, item.name, item.secret = piece.list, piece.name, piece.secret
                item.data, item.starter = as_json(self._record(piece)), piece.starter
                if change.was:
                    item.save()
                    if change.was.name != piece.name:
                        renamed.append((item, self._record(change.was)))
            Item.objects.bulk_create(item for item in rows.values() if not item.pk)
        for item, before in renamed:
            catalogue_edits.spread_name(action, item, before)

    def merged(self, base: ThingPiece, mine: ThingPiece, theirs: ThingPiece) -> ThingPiece | None:
        piece = super().merged(base, mine, theirs)
        return piece and structs.replace(piece, starter=False)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        catalogue_edits.remove(action, list(self.rows().filter(key__in=keys)))

    def _record(self, piece: ThingPiece) -> Any:
        if (kind := self.game.kind(piece.list)) is None:
            raise BadData(f"the catalogue has no list of “{piece.list}”")
        return msgspec.convert(piece.record | {"name": piece.name}, kind.record)


def with_references(value: Any, keys: Keys) -> Any:
    """A record or a sheet, with each reference in it passed through `keys`, formulas' included."""

    def follow(pointer: things.Pointer, ref: Ref) -> Ref:
        return keys.thing(pointer.kinds, ref)

    return things.throughout(value, partial(things.map_references, change=follow))


def _data(record: Any) -> dict[str, Any]:
    return {name: value for name, value in as_json(record).items() if name != "name"}
