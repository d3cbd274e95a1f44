"""Looking up the keys for typed names, and updating references after a rename or an import."""

from collections.abc import Callable, Collection, Container, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, cached_property, partial
from typing import Any

from msgspec import structs

from campaigns.game import SKILL, Game, Shelves
from rules import things
from rules.counters import Charges
from rules.fields import key_for
from rules.names import fold
from rules.refusal import Refusal
from rules.things import Pointer, Ref, Thing, ThingT


class Directory:
    """Finds things by name, and tries the `fallback` directory for names that it lacks."""

    def __init__(self, shelves: Shelves, fallback: "Directory | None" = None) -> None:
        self.shelves, self._fallback = shelves, fallback
        self._keys = cache(lambda kind: things.keys_by_name(shelves[kind]))

    @cached_property
    def _renamed(self) -> set[str]:
        """A field can refer to several lists, so a renamed thing's key is reserved in them all."""
        listed = (pair for shelf in self.shelves.values() for pair in shelf.items())
        return {key for key, thing in listed if key != key_for(thing.name)}

    @classmethod
    def for_sheet(cls, game: Game[Any, Any], sheet: Any, shelves: Shelves) -> "Directory":
        """The sheet's own skills, as it names them, are found before the catalogue's."""
        own = {s.kind: getattr(sheet, s.field) for s in game.sections if s.one_each}
        merged = {k: {**own.get(k, {}), **each, **own.get(k, {})} for k, each in shelves.items()}
        return cls(merged, fallback=cls(shelves))

    def named(self, name: str, *kinds: str) -> Ref | None:
        for kind in kinds:
            if key := self._keys(kind).get(fold(name)):
                return Ref(key=key, name=self.shelves[kind][key].name)
        return self._fallback.named(name, *kinds) if self._fallback else None

    def refs(self, pointer: Pointer) -> dict[str, Ref]:
        """What a field may refer to, by key and in order of name."""
        listed = {k: t for kind in reversed(pointer.kinds) for k, t in self.shelves[kind].items()}
        return {key: thing.ref for key, thing in things.by_name(listed)}

    def key_for(self, name: str, *kinds: str) -> str:
        """The key of the thing with this name, or else the key that a new thing would get."""
        if found := self.named(name, *kinds):
            return found.key
        return things.free_key(key_for(name), self._renamed)

    def identified(self, kind: str, thing: ThingT, before: Thing | None = None) -> ThingT:
        """A thing from a form or a spreadsheet, with its key."""
        return structs.replace(thing, key=before.key if before else self.key_for(thing.name, kind))

    def resolved(self, record: Any, before: Any, picked: Container[str] = ()) -> Any:
        """Look up typed names. `picked` fields, and references from `before`, have their keys."""
        kept = {(p, ref.name): ref for p, ref in things.references(before)} if before else {}

        def find(p: Pointer, ref: Ref) -> Ref:
            if p.field in picked:
                return ref
            return kept.get((p, ref.name)) or self._target(p, ref.name)

        return things.map_references(record, find)

    def users(self, kind: str, key: str) -> Iterator[Thing]:
        for shelf in self.shelves.values():
            for record in shelf.values():
                if any(
                    ref.key == key and self._list_with(pointer, key) == kind
                    for pointer, ref in things.references(record)
                ):
                    yield record

    def users_of(self, some: Collection[tuple[str, str]]) -> dict[tuple[str, str], list[Thing]]:
        """For each of these kinds and keys, the things outside them that refer to it."""
        found: dict[tuple[str, str], list[Thing]] = {each: [] for each in some}
        for kind, shelf in self.shelves.items():
            for record in (each for key, each in shelf.items() if (kind, key) not in found):
                refs = things.references(record)
                for used in {(self._list_with(p, ref.key) or "", ref.key) for p, ref in refs}:
                    if used in found:
                        found[used].append(record)
        return found

    def with_new_name(self, value: Any, kind: str, key: str, name: str) -> Any:
        """A copy of a record or a sheet, with this name in every reference to `key`."""
        return things.throughout(value, self.renaming(kind, key, name))

    def renaming(self, kind: str, key: str, name: str) -> Callable[[Any], Any]:
        """A function that does so for one record, and not for those inside it."""

        def follow(pointer: Pointer, ref: Ref) -> Ref:
            is_it = ref.key == key and self._list_with(pointer, key) == kind
            return Ref(key=key, name=name) if is_it else ref

        return partial(things.map_references, change=follow)

    def unknown(self, record: Any, before: Any) -> Iterator[str]:
        """Why `resolved` would refuse each name in the record, or in those within it."""
        kept = {(p, ref.name) for p, ref in things.references(before)} if before else set()
        for pointer, ref in things.references(record):
            try:
                if (pointer, ref.name) not in kept:
                    self._target(pointer, ref.name)
            except Refusal as refusal:
                yield str(refusal)

    def _list_with(self, pointer: Pointer, key: str) -> str | None:
        return next((kind for kind in pointer.kinds if key in self.shelves[kind]), None)

    def _target(self, pointer: Pointer, name: str) -> Ref:
        if found := self.named(name, *pointer.kinds):
            return found
        if pointer.loose:
            return Ref(key=self.key_for(name), name=name)
        known = {
            fold(t.name): t.name for kind in pointer.kinds for t in self.shelves[kind].values()
        }
        near = get_close_matches(fold(name), known, n=1)
        advice = f"Did you mean {known[near[0]]}?" if near else "It must be added first."
        raise Refusal(f"There is no {pointer.kinds[0].replace('-', ' ')} called “{name}”. {advice}")


def with_local_keys(game: Game[Any, Any], sheet: Any, shelves: Shelves) -> Any:
    """A sheet from another campaign, with this campaign's keys, which are matched by name."""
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
    carried = {s.kind: getattr(sheet, s.field) for s in game.sections if s.one_each}

    def localise(pointer: Pointer, ref: Ref) -> Ref:
        is_carried = any(ref.key in carried.get(kind, ()) for kind in pointer.kinds)
        key = ref.key if is_carried else own.key_for(ref.name, *pointer.kinds)
        return Ref(key=key, name=ref.name)

    return things.throughout(sheet, partial(things.map_references, change=localise))


def rekeyed(game: Game[Any, Any], sheet: Any, kind: str, keys: Mapping[str, str]) -> Any:
    """A copy of the sheet with new keys in a `one_each` section, and in references to it."""
    listed, section = game.kind(kind), game.section_for(kind)
    assert listed is not None
    assert section is not None

    def follow(pointer: Pointer, ref: Ref) -> Ref:
        return Ref(key=keys.get(ref.key, ref.key), name=ref.name) if kind in pointer.kinds else ref

    def move(record: Any) -> Any:
        record = things.map_references(record, follow)
        if _is_listed(record, listed.record) and record.key in keys:
            return structs.replace(record, key=keys[record.key])
        return record

    sheet = things.throughout(sheet, move)
    held = {keys.get(key, key): thing for key, thing in getattr(sheet, section.field).items()}
    sheet = structs.replace(sheet, **{section.field: held})
    return game.rekey(sheet, keys) if kind == SKILL else sheet


def _is_listed(record: Any, kind: type[Thing]) -> bool:
    """A thing's own charges are a counter, but not one of the catalogue's."""
    return isinstance(record, kind) and not isinstance(record, Charges)


def _of_kind(game: Game[Any, Any], sheet: Any, kind: str) -> dict[str, Thing]:
    """Every thing of that kind on the sheet, including skills that are still being learned."""
    listed, found = game.kind(kind), {}
    assert listed is not None

    def collect(record: Any) -> Any:
        if _is_listed(record, listed.record):
            found[record.key] = record
        return record

    things.throughout(sheet, collect)
    return found
