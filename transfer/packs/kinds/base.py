"""What packs need to know of each kind of content."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import msgspec
from django.db.models import Model, QuerySet
from django.db.models.fields.files import FieldFile

from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.signals import renaming
from rules.names import fold
from rules.refusal import Refusal
from transfer.packs.pieces import Keys, Piece, checksum
from transfer.shared import values
from transfer.shared.faults import BadData

PieceT = TypeVar("PieceT", bound=Piece)
T = TypeVar("T")


@dataclass(frozen=True)
class Change(Generic[PieceT]):
    """A piece to store, with this campaign's keys."""

    piece: PieceT
    was: PieceT | None = None  # None if it is new.
    is_stranger: bool = False  # All that it has in common with what it replaces is a name.

    def carried(self, name: str, stored: Any, shape: type[T]) -> T:
        """That field's new value, with what play has done to the `stored` one, such as wounds."""
        new = as_json(getattr(self.piece, name))
        if self.was and not self.is_stranger:
            played = values.merge(as_json(getattr(self.was, name)), as_json(stored), new)
            try:
                return msgspec.convert(played.value, shape)
            except msgspec.ValidationError:
                pass  # Its limits have moved, and what was played no longer fits.
        return msgspec.convert(new, shape)


@dataclass
class Files:
    """A pack's pictures and maps, and those that an import has stored so far."""

    readers: dict[str, Callable[[], bytes]] = field(default_factory=dict)
    stored: list[FieldFile] = field(default_factory=list)

    def add(self, read: Callable[[], bytes]) -> str:
        """Its checksum, or a blank if the file is missing from the disk."""
        if not (content := read()):
            return ""
        self.readers[name := checksum(content)] = read
        return name

    def read(self, name: str) -> bytes:
        if name not in self.readers or checksum(content := self.readers[name]()) != name:
            raise BadData("a picture is missing, or does not match its checksum")
        return content

    @contextmanager
    def discarded_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            for file in self.stored:
                file.delete(save=False)
            raise


class Group(NamedTuple):
    """Some of a kind's rows, which can be chosen together."""

    slug: str
    title: str
    rows: QuerySet[Any]


class Kind(Generic[PieceT]):
    """One kind of content in one campaign. `kinds/__init__.py` lists them."""

    slug: ClassVar[str]  # Its pieces are in `SLUG.jsonl`.
    noun: ClassVar[str]
    plural: ClassVar[str] = ""  # If it takes more than an s.
    piece: type[PieceT]
    model: ClassVar[type[Model]]
    most: ClassVar[int]  # In a campaign, and so in a pack.
    longest_name: ClassVar[int] = 60
    name_field: ClassVar[str] = "name"
    in_any_game: ClassVar[bool] = False
    is_single: ClassVar[bool] = False  # A campaign has just one.
    allows_both: ClassVar[bool] = True  # Two that clash can both be kept.
    has_unique_names: ClassVar[bool] = False

    def __init__(self, rm: Viewer, files: Files) -> None:
        self.rm, self.campaign, self.files = rm, rm.campaign, files
        self.game = GAMES[rm.campaign.game]

    # Packing.

    def rows(self) -> QuerySet[Any]:
        """All that may be packed. Nothing else is ever read, matched or overwritten."""
        raise NotImplementedError

    def groups(self) -> list[Group]:
        return [Group(self.slug, f"{self.noun[:1].upper()}{self.noun[1:]}s", self.rows())]

    def read(self, keys: Collection[str]) -> Iterator[PieceT]:
        """Those of the keys that are of this kind, without their state of play."""
        return map(self.packed, self.rows().filter(key__in=keys).order_by("pk").iterator(100))

    def packed(self, row: Any) -> PieceT:
        raise NotImplementedError

    def attached(self, keys: Collection[str]) -> Iterable[str]:
        """The keys of its rows that go wherever these others do."""
        return ()

    def translated(self, piece: PieceT, keys: Keys) -> PieceT:
        """With every reference that it has to another piece passed through `keys`."""
        return piece

    # Matching.

    @cached_property
    def present(self) -> dict[str, str]:
        """What each row would clash by, by its key."""
        return {k: fold(name) for k, name in self.rows().values_list("key", self.name_field)}

    def clashes_by(self, piece: PieceT) -> str:
        return fold(piece.name)

    def keys_taken(self) -> set[str]:
        """Those of deleted rows too."""
        rows = self.model._base_manager.filter(campaign=self.campaign)
        return set(rows.values_list("key", flat=True))

    def count(self) -> int:
        """How many count toward `most`."""
        return len(self.present)

    def noun_for(self, piece: PieceT) -> str:
        return self.noun

    def prefers_mine(self, piece: PieceT) -> bool:
        """Whether a clash of names is settled by keeping the campaign's own, unless the RM says."""
        return not self.allows_both

    def is_untouched(self, piece: PieceT) -> bool:
        """Whether it is only a default, which a pack may replace without asking."""
        return False

    def checked(self, piece: PieceT) -> PieceT:
        """As `packed` would give it. Raises `BadData` or a `ValidationError` if it is unsound."""
        return piece

    def merged(self, base: PieceT, mine: PieceT, theirs: PieceT) -> PieceT | None:
        """Both sides' changes, or None if they do not go together."""
        merge = values.merge(base.gist, mine.gist, theirs.gist)
        try:
            piece = msgspec.convert(as_json(theirs) | merge.value, self.piece)
            return None if merge.clashed else self.checked(piece)
        except (msgspec.ValidationError, BadData):
            return None

    def differences(self, old: PieceT, new: PieceT) -> Iterable[str]:
        return values.differences(old.gist, new.gist)

    # Writing.

    def prepare(self, changes: Sequence[Change[PieceT]]) -> None:
        """Slow work that needs only the journal's lock, so that rolls go on meanwhile."""

    def write(self, action: Action, changes: Sequence[Change[PieceT]]) -> None:
        """The rest, under the campaign's lock. The caller logs what `action` has been given."""

    def stored(self, action: Action, changes: Sequence[Change[PieceT]]) -> dict[str, Any]:
        """By key, the row that each change is to. A new one is not saved yet."""
        old = self.rows().filter(key__in=[change.piece.key for change in changes if change.was])
        rows = {row.key: row for row in old}
        for change in changes:
            key = change.piece.key
            row: Any = rows.get(key) if change.was else self.model(key=key)
            if row is None:
                raise Refusal(f"{change.piece.name} was deleted meanwhile. Try again.")
            row.campaign, rows[key] = action.campaign, row
        return rows

    # Taking back.

    def shown(self, keys: Collection[str]) -> Iterable[str]:
        """Those that players have been let see, where the log would not say so."""
        return ()

    def remove(self, action: Action, keys: Collection[str]) -> None:
        void(action, self.rows().filter(key__in=keys))


def rename(row: Any, name: str) -> None:
    was, row.name = row.name, name
    if row.pk and was != name:
        renaming.send(type(row), row=row, was=was)


def track(action: Action, rows: Collection[Any]) -> None:
    """Insert the new ones, and have the next entry record them all."""
    action.change(*(row for row in rows if row.pk))
    action.add(*(row for row in rows if not row.pk))


def void(action: Action, rows: Iterable[Any]) -> None:
    for row in rows:
        row.void = True
        action.change(row)
