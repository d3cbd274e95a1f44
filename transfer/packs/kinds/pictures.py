"""The pictures and PDFs of pages, creatures and NPCs. They are never chosen, only needed."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Annotated

from django.core.files.base import ContentFile
from django.db.models import QuerySet
from msgspec import Meta

from campaigns.writing import Action
from journal import images
from journal.models import Image
from journal.models.image import ending_for
from rules.refusal import Refusal
from transfer.packs.kinds.base import Change, Group, Kind
from transfer.packs.pieces import Checksum, Piece
from transfer.shared import records

FOLDER = "Packs"  # Apart from any vault's, whose next import would replace a picture at its path.


class PicturePiece(Piece, kw_only=True):
    INCIDENTAL = ("name",)

    name: Annotated[str, Meta(max_length=490)] = ""  # Of its file, if it came from a vault.
    file: Checksum


class Pictures(Kind[PicturePiece]):
    slug, noun, piece, model, most = "pictures", "picture", PicturePiece, Image, 20_000
    in_any_game = True

    def rows(self) -> QuerySet[Image]:
        return self.campaign.images.all()

    def groups(self) -> list[Group]:
        return []

    def read(self, keys: Collection[str]) -> Iterator[PicturePiece]:
        for image in self.rows().filter(key__in=keys).order_by("pk"):
            if file := self.files.add(image.read):
                name = posixpath.basename(image.path)[-490:]
                if ending_for(name) != image.ending:
                    name = f"{image.key}{image.ending}"
                yield PicturePiece(key=image.key, name=name, file=file)

    @cached_property
    def present(self) -> dict[str, str]:
        return {key: file or key for key, file in self.rows().values_list("key", "checksum")}

    def clashes_by(self, piece: PicturePiece) -> str:
        return piece.file

    def prepare(self, changes: Sequence[Change[PicturePiece]]) -> None:
        room, new = images.room(self.campaign), []
        for piece in (change.piece for change in changes):
            content, ending = self.files.read(piece.file), ending_for(piece.name)
            records.check_file(content, ending)
            if (room := room - len(content)) < 0:
                limit = f"{images.MAX_STORED // images.MB} MB"
                raise Refusal(f"With this pack, the campaign's pictures would be over {limit}.")
            image = Image(campaign=self.campaign, uploader=self.rm.member, key=piece.key)
            image.size, image.checksum = len(content), piece.file
            image.path = piece.name and f"{FOLDER}/{piece.name}"
            image.file.save(f"imported{ending}", ContentFile(content), save=False)
            self.files.stored.append(image.file)
            new.append(image)
        Image.objects.bulk_create(new)
        images.make_room(self.campaign, 0)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        self.rows().filter(key__in=keys).delete()
