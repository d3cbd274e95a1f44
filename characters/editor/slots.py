"""What a record's annotations say about editing each of its fields."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

import msgspec
from django.utils.text import capfirst
from msgspec import inspect

from common.record_forms import is_internal
from rules.formulas import Formula
from rules.things import Pointer, Ref

Shape = Literal["simple", "amount", "ref", "refs", "routine", "part", "rows"]
Conditions = Mapping[str, bool | tuple[str, ...]]


class Slot(NamedTuple):
    spec: inspect.Field
    shape: Shape
    label: str
    help: str
    optional: bool
    types: dict[str, Any]  # Of a part or of rows. Their keys are tags, or "" if there is one type.
    most: int  # The length of a list.
    pointer: Pointer | None
    only_if: Conditions | None
    rare_unless: Conditions | None

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def is_nested(self) -> bool:
        return self.shape in ("part", "rows")

    @property
    def default(self) -> Any:
        return None if self.spec.default is msgspec.NODEFAULT else self.spec.default


def slots(record_type: type) -> dict[str, Slot]:
    """By name, without the internal fields."""
    return _slots(record_type)


@cache
def _slots(record_type: type) -> dict[str, Slot]:
    info = inspect.type_info(record_type)
    assert isinstance(info, inspect.StructType)
    return {spec.name: _slot(spec) for spec in info.fields if not is_internal(spec)}


def _slot(spec: inspect.Field) -> Slot:
    meta = spec.type if isinstance(spec.type, inspect.Metadata) else inspect.Metadata(spec.type)
    schema, extra = meta.extra_json_schema or {}, meta.extra or {}
    options = _options(meta.type)
    listed = next((each for each in options if isinstance(each, inspect.VarTupleType)), None)
    within = _options(listed.item_type) if listed else options
    types = {str(t.tag or ""): t.cls for t in within if isinstance(t, inspect.StructType)}
    shape: Shape
    if Formula in types.values():
        shape = "amount"
    elif Ref in types.values():
        shape = "refs" if listed else "ref"
    elif types:
        shape = "rows" if listed else "part"
    else:
        shape = "routine" if listed else "simple"
    return Slot(
        spec=spec,
        shape=shape,
        label=schema.get("title") or capfirst(spec.name.replace("_", " ")),
        help=schema.get("description", ""),
        optional=any(isinstance(each, inspect.NoneType) for each in options),
        types=types,
        most=(listed and listed.max_length) or 100,
        pointer=Pointer(spec.name, *extra["points_at"]) if "points_at" in extra else None,
        only_if=extra.get("only_if"),
        rare_unless=extra.get("rare_unless"),
    )


def _options(kind: inspect.Type) -> list[inspect.Type]:
    if isinstance(kind, inspect.Metadata):
        return _options(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [option for each in kind.types for option in _options(each)]
    return [kind]
