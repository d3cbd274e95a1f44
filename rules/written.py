"""Records as people write them: a reference is a name, and a formula is its text."""

from functools import cache
from typing import Any, TypeVar

from msgspec import ValidationError, convert, inspect, to_builtins

from rules import formulas
from rules.fields import Record
from rules.formulas import Formula, Names
from rules.things import Ref

RecordT = TypeVar("RecordT", bound=Record)


def read(data: Any, kind: type[RecordT], names: Names) -> RecordT:
    """Each reference gets the key that a new thing of its name would.

    Raises `ValidationError`, or a formula's `Mistake`.
    """
    return convert(_stored(data, _type_of(kind), names), kind)


def write(value: Any) -> Any:
    """What `read` takes. A record leaves out its keys, and the fields that have their defaults."""
    match value:
        case Ref() | Formula():
            return str(value)
        case tuple():
            return [write(each) for each in value]
        case Record():
            tag = value.__struct_config__.tag
            return ({"type": tag} if tag else {}) | {
                name: write(getattr(value, name))
                for name, field in fields_of(type(value)).items()
                if getattr(value, name) != field.default
            }
    return value


@cache
def fields_of(kind: type) -> dict[str, inspect.Field]:
    """Those that people write, by name."""
    return {
        field.name: field
        for field in _type_of(kind).fields
        if "internal" not in (getattr(field.type, "extra", None) or {})
    }


@cache
def _type_of(kind: type) -> inspect.StructType:
    found = inspect.type_info(kind)
    assert isinstance(found, inspect.StructType)
    return found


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
            case inspect.StructType(tag=tag, cls=cls), dict() if tag == data.get("type"):
                fields = fields_of(cls)
                if unknown := [name for name in data if name not in fields and name != "type"]:
                    raise ValidationError(
                        f"“{unknown[0]}” is not one of the fields there: {', '.join(fields)}."
                    )
                known = fields.keys() & data
                return data | {
                    name: _stored(data[name], fields[name].type, names) for name in known
                }
            case inspect.StructType(tag=None), dict():
                raise ValidationError("Only a result has a “type”.")
    return data
