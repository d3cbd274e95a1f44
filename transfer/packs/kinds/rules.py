"""House rules: their settings, and their written part."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import Annotated, Any, ClassVar

import msgspec
from msgspec import Meta, structs

from campaigns.log.changes import as_json
from campaigns.options import SetHouseRules
from campaigns.writing import Action
from common import merging
from journal import written_rules
from journal.models.written_rules import RULES_LENGTH
from transfer.packs.kinds import texts
from transfer.packs.kinds.base import Change, Group, Kind, PieceT
from transfer.packs.pieces import Keys, Piece


class Single(Kind[PieceT]):
    """What a campaign has only one of. It has the same key in every campaign."""

    key: ClassVar[str]
    title: ClassVar[str]
    most, is_single, allows_both = 1, True, False

    def current(self) -> PieceT | None:
        """None if the campaign has none of its own."""
        raise NotImplementedError

    def groups(self) -> list[Group]:
        return []

    def read(self, keys: Collection[str]) -> Iterator[PieceT]:
        if self.key in keys and (piece := self.current()):
            yield piece

    @cached_property
    def present(self) -> dict[str, str]:
        return {self.key: self.key} if self.current() else {}

    def clashes_by(self, piece: PieceT) -> str:
        return self.key

    def keys_taken(self) -> set[str]:
        return set()

    def checked(self, piece: PieceT) -> PieceT:
        return structs.replace(piece, key=self.key, name=self.title)


class SettingsPiece(Piece, kw_only=True):
    rules: dict[str, Any]


class HouseRules(Single[SettingsPiece]):
    slug, noun, piece = "house-rules", "house rules", SettingsPiece
    key, title = "houserules", "House rules"

    def current(self) -> SettingsPiece:
        return SettingsPiece(key=self.key, name=self.title, rules=as_json(self.campaign.house))

    def is_untouched(self, piece: SettingsPiece) -> bool:
        return bool(piece.rules == as_json(self.game.system.first_rules))

    def checked(self, piece: SettingsPiece) -> SettingsPiece:
        house = msgspec.convert(piece.rules, self.game.system.house_rules)
        return structs.replace(super().checked(piece), rules=as_json(house))

    def write(self, action: Action, changes: Sequence[Change[SettingsPiece]]) -> None:
        SetHouseRules(changes[0].piece.rules).run(action)


class WrittenPiece(Piece, kw_only=True):
    text: Annotated[str, Meta(max_length=RULES_LENGTH)]


class WrittenHouseRules(Single[WrittenPiece]):
    slug, noun, piece = "written-rules", "written house rules", WrittenPiece
    key, title, in_any_game = "rulestexts", "Written house rules", True

    def current(self) -> WrittenPiece | None:
        text = self._text()
        return WrittenPiece(key=self.key, name=self.title, text=text) if text else None

    def translated(self, piece: WrittenPiece, keys: Keys) -> WrittenPiece:
        return structs.replace(piece, text=texts.translated(piece.text, keys))

    def merged(
        self, base: WrittenPiece, mine: WrittenPiece, theirs: WrittenPiece
    ) -> WrittenPiece | None:
        merge = merging.merge(base.text, theirs.text, mine.text)
        fits = not merge.clashed and len(merge.mine) <= RULES_LENGTH
        return structs.replace(mine, text=merge.mine) if fits else None

    def write(self, action: Action, changes: Sequence[Change[WrittenPiece]]) -> None:
        written_rules.WriteHouseRules(changes[0].piece.text, self._text()).run(action)

    def remove(self, action: Action, keys: Collection[str]) -> None:
        written_rules.WriteHouseRules("", self._text()).run(action)

    def _text(self) -> str:
        return written_rules.as_edited(self.rm, written_rules.written_rules(self.campaign))
