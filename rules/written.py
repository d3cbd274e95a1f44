"""Records as people write them: a reference is a name, and a formula is its text."""

from functools import cache
from typing import Any, TypeVar

from msgspec import convert, inspect, to_builtins

from rules import formulas
from rules.fields import Record
from rules.formulas import Formula, Names
from rules.things import Ref

RecordT = TypeVar("RecordT", bound=Record)


def read(data: Any, kind: type[RecordT], names: Names) -> RecordT:
    """Each reference gets the key that a new thing of its name would. Raises `ValidationError`."""
    return convert(_stored(data, _type_of(kind), names), kind)


@cache
def _type_of(kind: type) -> inspect.Type:
    return inspect.type_info(kind)


def _stored(data: Any, kind: inspect.Type, names: Names) -> Any:
    while isinstance(kind, inspect.Metadata):
        kind = kind.type
    options = kind.types if isinstance(kind, inspect.UnionType) else (kind,)
    for option in (getattr(each, "type", each) for each in options):
        match option, data:
            case inspect.VarTupleType(item_type=item), list():
                return [_stored(each, item, names) for each in data]
            case inspect.StructType(cls=cls), str() if cls is Ref:
                return {"name": data}
            case inspect.StructType(cls=cls), str() if cls is Formula:
                return to_builtins(formulas.read(data, names))
            case inspect.StructType(tag=tag, fields=fields), dict() if tag == data.get("type"):
                types = {field.name: field.type for field in fields}
                return data | {n: _stored(data[n], types[n], names) for n in types.keys() & data}
    return data
