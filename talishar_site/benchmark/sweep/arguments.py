"""Values for a command's fields, as JSON, from their names and their types."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from itertools import islice, product
from typing import Any

from django.utils import timezone
from msgspec import inspect

from campaigns.commands import Command, Key
from talishar_site.benchmark.sweep import examples
from talishar_site.benchmark.sweep.finding import tag_of

MOST_COMBINED = 5_000
LEFT_OUT = object()
KEY = inspect.type_info(Key)


def for_command(kind: type[Command]) -> Iterator[dict[str, Any]]:
    """Raises TypeError if it has a field that JSON cannot hold."""
    info, tag = inspect.type_info(kind), tag_of(kind)
    assert isinstance(info, inspect.StructType)
    return _structs(info, (tag, tag.partition(".")[0]))


def combinations(choices: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    """One choice for each name, with those that stray least from the first choices first."""
    places = product(*(range(len(each)) for each in choices.values()))
    for chosen in sorted(islice(places, MOST_COMBINED), key=sum):
        values = {name: choices[name][place] for name, place in zip(choices, chosen, strict=True)}
        yield {name: value for name, value in values.items() if value is not LEFT_OUT}


def _structs(info: inspect.StructType, scopes: Sequence[str]) -> Iterator[dict[str, Any]]:
    return combinations({field.name: _for_field(field, scopes) for field in info.fields})


def _for_field(field: inspect.Field, scopes: Sequence[str]) -> list[Any]:
    kind = _plain(field.type)
    named = [_fitted(each, kind) for each in examples.named(field.name, *scopes)]
    if not field.required:
        return [*named, LEFT_OUT]
    is_choice = isinstance(kind, inspect.LiteralType | inspect.EnumType)
    return _of_type(kind, scopes) if is_choice or not named else named


def _fitted(example: Any, kind: inspect.Type) -> Any:
    """One name serves a field that takes one key, and a field that takes several."""
    is_one = isinstance(example, str) and example != "$party"
    return [example] if is_one and isinstance(kind, inspect.CollectionType) else example


def _of_type(kind: inspect.Type, scopes: Sequence[str]) -> list[Any]:
    match kind:
        case inspect.StrType():
            return examples.any_row() if kind == KEY else ["Tam"]
        case inspect.IntType() | inspect.FloatType():
            return [max(kind.ge or 1, 1), *([kind.le] if kind.le else [])]
        case inspect.BoolType():
            return [True]
        case inspect.LiteralType():
            return list(kind.values)
        case inspect.EnumType():
            return [each.value for each in kind.cls]
        case inspect.DateTimeType():
            return [(timezone.now() + timedelta(days=3)).isoformat()]
        case inspect.StructType():
            return list(islice(_structs(kind, scopes), 3))
        case inspect.CollectionType():
            return [[each] for each in _of_type(_plain(kind.item_type), scopes)]
        case inspect.DictType():
            return [{}]
    return [None]


def _plain(kind: inspect.Type) -> inspect.Type:
    """Without its title, and without its alternatives, such as None."""
    match kind:
        case inspect.Metadata():
            return _plain(kind.type)
        case inspect.UnionType():
            return _plain(kind.types[0])
    return kind
