"""Typed names become keys here, and names follow the things that they stand for."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec import structs

from campaigns.game import SKILL, Game, Shelves
from rules import things
from rules.fields import key_for
from rules.names import fold
from rules.refusal import Refusal
from rules.things import Pointer, Thing, ThingT


class Directory:
    """The things that a name could mean."""

    def __init__(self, shelves: Shelves, behind: "Directory | None" = None) -> None:
        self.shelves, self._behind = shelves, behind
        self._keys = {kind: things.keys_by_name(shelf) for kind, shelf in shelves.items()}
        # One field can point into several lists, so a renamed thing holds its key in them all.
        self._renamed = {
            key for shelf in shelves.values() for key, t in shelf.items() if key != key_for(t.name)
        }

    @classmethod
    def for_sheet(cls, game: Game[Any, Any], sheet: Any, shelves: Shelves) -> "Directory":
        """What the sheet has comes first, under its own names."""
        own = {s.kind: getattr(sheet, s.field) for s in game.sections if s.one_each}
        merged = {k: {**own.get(k, {}), **each, **own.get(k, {})} for k, each in shelves.items()}
        return cls(merged, behind=cls(shelves))

    def named(self, name: str, *kinds: str) -> tuple[str, str] | None:
        """The thing's own spelling, and its key."""
        for kind in kinds:
            if key := self._keys[kind].get(fold(name)):
                return self.shelves[kind][key].name, key
        return self._behind.named(name, *kinds) if self._behind else None

    def key_for(self, name: str, *kinds: str) -> str:
        """Of the thing so named or, if there is none, the key that a new one would get."""
        if found := self.named(name, *kinds):
            return found[1]
        return things.free_key(key_for(name), self._renamed)

    def identified(self, kind: str, thing: ThingT, before: Thing | None = None) -> ThingT:
        """As it was typed, given its own key and those of whatever it names."""
        key = before.key if before else self.key_for(thing.name, kind)
        return structs.replace(self.resolved(thing, before), key=key)

    def resolved(self, record: things.RecordT, before: Any = None) -> things.RecordT:
        """A name that was there `before` keeps its key, whatever has that name now."""
        for pointer in things.pointers(type(record)):
            kept = dict(things.pointed(before, pointer.field)) if before else {}
            targets = [
                (name, kept[name]) if name in kept else self._target(pointer, name)
                for name, _ in things.pointed(record, pointer.field)
            ]
            record = things.pointing(record, pointer.field, targets)
        return record

    def users(self, kind: str, key: str) -> Iterator[Thing]:
        for shelf in self.shelves.values():
            for record in shelf.values():
                if any(
                    held == key and self._list_with(pointer, key) == kind
                    for pointer in things.pointers(type(record))
                    for _, held in things.pointed(record, pointer.field)
                ):
                    yield record

    def following(self, value: Any, kind: str, key: str, name: str) -> Any:
        """A record or a sheet, with this name wherever it points at that thing."""

        def follow(record: Any) -> Any:
            for pointer in things.pointers(type(record)):
                if self._list_with(pointer, key) == kind:
                    targets = things.pointed(record, pointer.field)
                    named = [(name if held == key else was, held) for was, held in targets]
                    record = things.pointing(record, pointer.field, named)
            return record

        return things.throughout(value, follow)

    def _list_with(self, pointer: Pointer, key: str) -> str | None:
        return next((kind for kind in pointer.kinds if key in self.shelves[kind]), None)

    def _target(self, pointer: Pointer, name: str) -> tuple[str, str]:
        if found := self.named(name, *pointer.kinds):
            return found
        if pointer.loose:
            return name, self.key_for(name)
        known = {
            fold(t.name): t.name for kind in pointer.kinds for t in self.shelves[kind].values()
        }
        near = get_close_matches(fold(name), known, n=1)
        advice = f"Did you mean {known[near[0]]}?" if near else "It must be added first."
        raise Refusal(f"There is no {pointer.kinds[0].replace('-', ' ')} called “{name}”. {advice}")


def naturalised(game: Game[Any, Any], sheet: Any, shelves: Shelves) -> Any:
    """A sheet from another campaign. Only names mean the same in both."""
    catalogue = Directory(shelves)
    for section in game.sections:
        if section.one_each:
            keys: dict[str, str] = {}
            for key, thing in _of_kind(game, sheet, section.kind).items():
                wanted = catalogue.key_for(thing.name, section.kind)
                keys[key] = things.free_key(wanted, set(keys.values()))
            sheet = rekeyed(game, sheet, section.kind, keys)
        elif section.kind:
            held = {
                key: structs.replace(thing, key=catalogue.key_for(thing.name, section.kind))
                for key, thing in getattr(sheet, section.field).items()
            }
            sheet = structs.replace(sheet, **{section.field: held})
    own = Directory.for_sheet(game, sheet, shelves)
    carried = {key for s in game.sections if s.one_each for key in getattr(sheet, s.field)}

    def point(record: Any) -> Any:
        for pointer in things.pointers(type(record)):
            targets = [
                (name, key if key in carried else own.key_for(name, *pointer.kinds))
                for name, key in things.pointed(record, pointer.field)
            ]
            record = things.pointing(record, pointer.field, targets)
        return record

    return things.throughout(sheet, point)


def rekeyed(game: Game[Any, Any], sheet: Any, kind: str, keys: Mapping[str, str]) -> Any:
    """With new keys for things of which a sheet has one each, and for all that points at them."""
    listed, section = game.kind(kind), game.section_for(kind)
    assert listed is not None
    assert section is not None

    def move(record: Any) -> Any:
        for pointer in things.pointers(type(record)):
            if kind in pointer.kinds:
                targets = things.pointed(record, pointer.field)
                moved = [(name, keys.get(key, key)) for name, key in targets]
                record = things.pointing(record, pointer.field, moved)
        if isinstance(record, listed.record) and record.key in keys:
            return structs.replace(record, key=keys[record.key])
        return record

    sheet = things.throughout(sheet, move)
    held = {keys.get(key, key): thing for key, thing in getattr(sheet, section.field).items()}
    sheet = structs.replace(sheet, **{section.field: held})
    return game.rekey(sheet, keys) if kind == SKILL else sheet


def _of_kind(game: Game[Any, Any], sheet: Any, kind: str) -> dict[str, Thing]:
    """Those that are still being learned included."""
    listed, found = game.kind(kind), {}
    assert listed is not None

    def collect(record: Any) -> Any:
        if isinstance(record, listed.record):
            found[record.key] = record
        return record

    things.throughout(sheet, collect)
    return found
