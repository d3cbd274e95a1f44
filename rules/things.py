"""Skills, weapons, creatures and the like. Each has a key, and its name is only a label."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import cache
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, inspect, structs

from rules.fields import Name, Record, key_for
from rules.names import fold, in_order

INTERNAL = Meta(extra={"internal": True})  # No form or spreadsheet has the field.

Key = Annotated[str, Meta(max_length=190)]


class Thing(Record, frozen=True, kw_only=True):
    """A new thing's key is made from its name. Renaming keeps the key, and so does copying."""

    name: Name
    key: Annotated[Key, INTERNAL] = ""

    def __post_init__(self) -> None:
        if not self.key:
            structs.force_setattr(self, "key", key_for(self.name))

    @property
    def ref(self) -> "Ref":
        return Ref(key=self.key, name=self.name)


class Ref(Thing, frozen=True, kw_only=True):
    """How one record refers to a thing. The name is for display, even once the thing is gone."""

    def __str__(self) -> str:
        return self.name


class Pointer(NamedTuple):
    """A field of references into these catalogue lists, which are searched in order."""

    field: str
    kinds: tuple[str, ...]
    loose: bool  # The field may also name something that the catalogue lacks.


Refs = Annotated[tuple[Ref, ...], Meta(max_length=60)]
ThingT = TypeVar("ThingT", bound=Thing)
RecordT = TypeVar("RecordT", bound=Record)


def free_key(wanted: str, taken: Container[str]) -> str:
    keys = (wanted if n == 1 else f"{wanted}~{n}" for n in count(1))
    return next(key for key in keys if key not in taken)


def by_name(held: Mapping[str, ThingT]) -> list[tuple[str, ThingT]]:
    return sorted(held.items(), key=lambda pair: (in_order(pair[1].name), pair[0]))


def keys_by_name(held: Mapping[str, Thing]) -> dict[str, str]:
    """Keys by folded name, to look up typed names. Of two things with one name, the first wins."""
    return {fold(thing.name): key for key, thing in reversed(list(held.items()))}


# References


def key_of(ref: Ref | None) -> str:
    return ref.key if ref else ""


def points_at(*kinds: str, loose: bool = False) -> Meta:
    return Meta(extra={"points_at": (kinds, loose)})


@cache
def pointers(record: type) -> list[Pointer]:
    info = inspect.type_info(record)
    assert isinstance(info, inspect.StructType)
    extras = {field.name: getattr(field.type, "extra", None) or {} for field in info.fields}
    return [Pointer(name, *e["points_at"]) for name, e in extras.items() if "points_at" in e]


def references(record: Record) -> Iterator[tuple[Pointer, Ref]]:
    """Its own, and those of the records within it."""
    for pointer in pointers(type(record)):
        value = getattr(record, pointer.field) or ()
        for ref in [value] if isinstance(value, Ref) else value:
            yield pointer, ref
    for value in structs.astuple(record):
        for inner in value if isinstance(value, tuple) else [value]:
            if isinstance(inner, Record) and not isinstance(inner, Ref):
                yield from references(inner)


def map_references(record: RecordT, change: Callable[[Pointer, Ref], Ref]) -> RecordT:
    changed: dict[str, Any] = {}
    for pointer in pointers(type(record)):
        if isinstance(value := getattr(record, pointer.field), Ref):
            changed[pointer.field] = change(pointer, value)
        elif value:
            changed[pointer.field] = tuple(change(pointer, ref) for ref in value)
    return structs.replace(record, **changed)


def throughout(value: Any, change: Callable[[Any], Any]) -> Any:
    """The value with `change` applied to every record in it, however deep."""
    if isinstance(value, tuple):
        return tuple(throughout(each, change) for each in value)
    if isinstance(value, dict):
        return {key: throughout(each, change) for key, each in value.items()}
    if isinstance(value, Record) and not isinstance(value, Ref):
        fields = {name: throughout(each, change) for name, each in structs.asdict(value).items()}
        changed = change(structs.replace(value, **fields))
        # A default is left out of JSON only while it is the very same object.
        return value if changed == value else changed
    return value
