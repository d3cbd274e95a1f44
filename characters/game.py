"""What this app needs to know about a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from characters.panels import SheetPanel
from rules.fields import Record
from rules.outcome import Referee

CREATURE = "creature"

# A catalogue's records: by kind, and then by `key_for` the name.
Shelves = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class Kind:
    """One list in the catalogue."""

    slug: str
    plural: str
    record: type[Record]
    columns: tuple[str, ...]  # The fields that the list shows.
    givable: bool = False


@dataclass(frozen=True)
class Section:
    """A field of the sheet that is edited by hand: one record, or a dict of them."""

    field: str
    title: str
    record: type[Record]
    kind: str = ""  # The catalogue list that adds to it. With none, nothing is added or removed.
    numbers: bool = True  # Closed to players if the RM has stopped them editing their numbers.


@dataclass(frozen=True)
class Game:
    kinds: Sequence[Kind]
    starter: Sequence[Record]
    sections: Sequence[Section]
    panel: type[SheetPanel]
    # From the sheet before a hand edit and after it, one that is within the rules.
    settle: Callable[[Referee[Any], Any, Any], Any]
    # The sheet with a catalogue record added.
    receive: Callable[[Any, Any, Shelves], Any]
    # A sheet for a record of the kind CREATURE.
    spawn: Callable[[Any, Shelves], Any]

    def kind(self, slug: str) -> Kind | None:
        return next((kind for kind in self.kinds if kind.slug == slug), None)

    def kind_of(self, record: Record) -> Kind:
        return next(kind for kind in self.kinds if type(record) is kind.record)

    def section(self, field: str) -> Section | None:
        return next((section for section in self.sections if section.field == field), None)
