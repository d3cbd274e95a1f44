"""The definitions of pages' properties. Their values are in the pages' own front matter."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Annotated

from django.db.models import QuerySet
from msgspec import Meta

from campaigns.models import Audience
from campaigns.writing import Action
from journal.markdown.fields import LONGEST_NAME, RESERVED, is_name, key_of
from journal.models import Property
from journal.models.property import MOST_PROPERTIES, Options
from transfer.packs.kinds.base import Change, Group, Kind
from transfer.packs.pieces import Piece
from transfer.shared.faults import BadData, inserting

Name = Annotated[str, Meta(max_length=LONGEST_NAME)]


class PropertyPiece(Piece, kw_only=True):
    INCIDENTAL = ("public",)  # Whether to reveal one that they have is for each RM to say.

    name: Name
    field: Name
    kind: Property.Kind = Property.Kind.TEXT
    options: Options = []
    public: bool = False


class Properties(Kind[PropertyPiece]):
    slug, noun, piece, model = "properties", "property", PropertyPiece, Property
    most, plural, in_any_game, allows_both = MOST_PROPERTIES, "properties", True, False

    def rows(self) -> QuerySet[Property]:
        return self.campaign.properties.all()

    def groups(self) -> list[Group]:
        return [Group(self.slug, "Pages' properties", self.rows())]

    def attached(self, keys: Collection[str]) -> Iterable[str]:
        pages = self.campaign.pages.filter(key__in=keys).values_list("fields", "secret_fields")
        used = {field for parts in pages for part in parts for field in part}
        return [key for key, field in self.present.items() if field in used]

    def packed(self, row: Property) -> PropertyPiece:
        return PropertyPiece(**{name: getattr(row, name) for name in self.piece.__struct_fields__})

    @cached_property
    def present(self) -> dict[str, str]:
        return dict(self.rows().values_list("key", "field"))

    def clashes_by(self, piece: PropertyPiece) -> str:
        return piece.field

    def checked(self, piece: PropertyPiece) -> PropertyPiece:
        if not is_name(piece.name) or piece.field in RESERVED or piece.field != key_of(piece.field):
            raise BadData(f"a property cannot be called “{piece.name}”")
        return piece

    def write(self, action: Action, changes: Sequence[Change[PropertyPiece]]) -> None:
        rows = self.stored(action, changes)
        readable = self.campaign.pages.exclude(audience=Audience.SECRET)
        for change in changes:
            piece, row = change.piece, rows[change.piece.key]
            row.name, row.kind, row.options = piece.name, piece.kind, piece.options
            if not change.was:
                # A public one would reveal that field of the pages that players can read already.
                is_safe = not readable.filter(fields__has_key=piece.field).exists()
                row.field, row.public = piece.field, piece.public and is_safe
            with inserting(f"{self.slug}.jsonl"):
                row.save()

    def remove(self, action: Action, keys: Collection[str]) -> None:
        self.rows().filter(key__in=keys).delete()
