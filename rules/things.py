"""Skills, weapons, creatures and the like. Each has a key, and its name is only a label."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import cache
from itertools import count
from typing import Annotated, Any, NamedTuple, TypeVar

from msgspec import Meta, inspect, structs

from rules.fields import Name, Record, key_for
from rules.names import fold, in_order
from rules.refusal import Refusal

INTERNAL = Meta(extra={"internal": True})  # No form or spreadsheet has the field.

Key = Annotated[str, Meta(max_length=190)]


class Thing(Record, frozen=True, kw_only=True):
    """A new thing's key is made from its name. Renaming keeps the key, and so does copying."""

    name: Name
    key: Annotated[Key, INTERNAL] = ""

    def __post_init__(self) -> None:
        if not self.key:
            structs.force_setattr(self, "key", key_for(self.name))


class Link(NamedTuple):
    """The key behind a name in one field of a record."""

    field: Name
    name: Name
    key: Key


class Pointer(NamedTuple):
    """A field that names things in these lists of the catalogue. The first list wins."""

    field: str
    kinds: tuple[str, ...]
    loose: bool  # It may also name what the catalogue lacks.


Links = Annotated[tuple[Link, ...], Meta(max_length=200), INTERNAL]
ThingT = TypeVar("ThingT", bound=Thing)
RecordT = TypeVar("RecordT", bound=Record)


def free_key(wanted: str, taken: Container[str]) -> str:
    keys = (wanted if n == 1 else f"{wanted}~{n}" for n in count(1))
    return next(key for key in keys if key not in taken)


def by_name(held: Mapping[str, ThingT]) -> list[tuple[str, ThingT]]:
    return sorted(held.items(), key=lambda pair: (in_order(pair[1].name), pair[0]))


def keys_by_name(held: Mapping[str, Thing]) -> dict[str, str]:
    """For names that people type, folded. Of two things with one name, the first wins."""
    return {fold(thing.name): key for key, thing in reversed(list(held.items()))}


# Holding


def with_another(held: dict[str, ThingT], thing: ThingT) -> dict[str, ThingT]:
    return held | {free_key(thing.key, held): thing}


def with_one(held: dict[str, ThingT], thing: ThingT) -> dict[str, ThingT]:
    """For what there is no use in having twice. A copy that was edited is another thing."""
    return held if thing in held.values() else with_another(held, thing)


def with_stack(held: dict[str, Any], gear: Any, most: int) -> dict[str, Any]:
    for key, stack in held.items():
        is_alike = (fold(stack.key), fold(stack.name)) == (fold(gear.key), fold(gear.name))
        respelled = structs.replace(stack, key=gear.key, name=gear.name, quantity=gear.quantity)
        if is_alike and respelled == gear:
            held = held | {key: structs.replace(stack, quantity=stack.quantity + gear.quantity)}
            break
    else:
        held = with_another(held, gear)
    if any(stack.quantity > most for stack in held.values()):
        raise Refusal(f"A sheet holds {most:,} of one thing at most.")
    return held


# Pointing. A record that points has a field `links`.


def points_at(*kinds: str, loose: bool = False) -> Meta:
    return Meta(extra={"points_at": (kinds, loose)})


def pointers(record: type) -> list[Pointer]:
    return _pointers(record)


@cache
def _pointers(record: type) -> list[Pointer]:
    info = inspect.type_info(record)
    assert isinstance(info, inspect.StructType)
    extras = {field.name: getattr(field.type, "extra", None) or {} for field in info.fields}
    return [Pointer(name, *e["points_at"]) for name, e in extras.items() if "points_at" in e]


def pointed(record: Any, field: str) -> Iterator[tuple[str, str]]:
    """Each name in the field, with its key."""
    names = getattr(record, field)
    keys = {link.name: link.key for link in record.links if link.field == field}
    for name in filter(None, [names] if isinstance(names, str) else names):
        yield name, keys.get(name) or key_for(name)


def target(record: Any, field: str) -> str:
    """The key behind a field of one name, or "" if it is empty."""
    return next((key for _, key in pointed(record, field)), "")


def pointing(record: RecordT, field: str, targets: list[tuple[str, str]]) -> RecordT:
    """With these names and keys in the field."""
    names = tuple(name for name, _ in targets)
    links = [link for link in getattr(record, "links", ()) if link.field != field]
    links += {Link(field, name, key) for name, key in targets if key != key_for(name)}
    value = "".join(names) if isinstance(getattr(record, field), str) else names
    return structs.replace(record, **{field: value}, links=tuple(sorted(links)))


def aimed(record: RecordT, field: str, thing: Thing | None) -> RecordT:
    return pointing(record, field, [(thing.name, thing.key)] if thing else [])


def throughout(value: Any, change: Callable[[Any], Any]) -> Any:
    """With `change` applied to each record in it, however deep."""
    if isinstance(value, dict):
        return {key: throughout(each, change) for key, each in value.items()}
    if isinstance(value, Record):
        fields = {name: throughout(each, change) for name, each in structs.asdict(value).items()}
        return change(structs.replace(value, **fields))
    return value
