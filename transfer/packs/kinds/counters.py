"""The counters of the campaign and of its pages, where they stood before play moved them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

import msgspec
from django.db.models import Q, QuerySet
from django.db.models.fields.json import KT
from msgspec import structs

from campaigns.log import changes as log
from campaigns.writing import Action
from journal import counters
from journal.models import SharedCounter
from rules.counters import Counter
from rules.fields import Name
from rules.names import fold
from transfer.packs.kinds import unplayed
from transfer.packs.kinds.base import Change, Group, Kind, track
from transfer.packs.kinds.pages import Pages
from transfer.packs.pieces import Keys, Piece
from transfer.shared.keys import KeyIfAny


class CounterPiece(Piece, kw_only=True):
    name: Name
    counter: Counter
    page: KeyIfAny = ""


class Counters(Kind[CounterPiece]):
    slug, noun, piece, model = "counters", "counter", CounterPiece, SharedCounter
    most, in_any_game = counters.MOST, True

    def rows(self) -> QuerySet[SharedCounter]:
        pages = Pages(self.rm, self.files).rows().values("key")
        rows = self.campaign.shared_counters.filter(Q(page="") | Q(page__in=pages), void=False)
        return rows.annotate(name=KT("data__name"))

    def groups(self) -> list[Group]:
        return [Group(self.slug, "The campaign's counters", self.rows().filter(page=""))]

    def attached(self, keys: Collection[str]) -> Iterable[str]:
        return self.rows().filter(page__in=keys).values_list("key", flat=True)

    def read(self, keys: Collection[str]) -> Iterator[CounterPiece]:
        rows = list(self.rows().filter(key__in=keys))
        now = {row.key: row.counter for row in rows}
        for row in unplayed.rewound(self.campaign, rows, _only_moves):
            counter = now[row.key].at(row.data["value"])  # Its bounds may have changed since.
            yield CounterPiece(key=row.key, name=counter.name, counter=counter, page=row.page)

    def translated(self, piece: CounterPiece, keys: Keys) -> CounterPiece:
        return structs.replace(self.checked(piece), page=keys.row(piece.page))

    @cached_property
    def present(self) -> dict[str, str]:
        rows = self.rows()
        return {row.key: row.key if row.page else fold(row.counter.name) for row in rows}

    def clashes_by(self, piece: CounterPiece) -> str:
        """A page's counter clashes with nothing, since any page may have one of that name."""
        return piece.key if piece.page else fold(piece.name)

    def checked(self, piece: CounterPiece) -> CounterPiece:
        named = log.as_json(piece.counter) | {"name": piece.name}
        return structs.replace(piece, counter=msgspec.convert(named, Counter))

    def write(self, action: Action, changes: Sequence[Change[CounterPiece]]) -> None:
        rows = self.stored(action, changes)
        for change in changes:
            row = rows[change.piece.key]
            row.page = row.page or change.piece.page
            row.counter = change.carried("counter", change.was and row.counter, Counter)
        track(action, rows.values())


def _only_moves(cast: list[str], changes: list[log.Change]) -> bool:
    return all(change.path == ("data", "value") for change in changes)
