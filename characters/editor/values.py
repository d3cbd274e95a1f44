"""Records as plain values, which JSON can carry, and those as the data of a form.

A reference is its key, an amount is a number or a formula's text, a record within a record is a
dict, and a result has its `type`. In a form, `results` lists the ids of its rows in order, and
`results-0-amount` is a field of the row whose id is 0.
"""

from collections.abc import Mapping
from typing import Any

from django.utils.datastructures import MultiValueDict

from characters.editor.slots import Slot, slots
from rules.counters import Charges
from rules.fields import Record
from rules.formulas import Formula
from rules.refusal import Refusal
from rules.things import Ref, Thing

Data = MultiValueDict[str, str]
Values = dict[str, Any]

ON = "on"


def plain(value: Any) -> Any:
    if isinstance(value, Ref):
        return value.key
    if isinstance(value, Formula):
        return str(value)
    if isinstance(value, tuple):
        return [_row(each) if _is_nested(each) else plain(each) for each in value]
    if not isinstance(value, Record):
        return value
    values = {name: plain(getattr(value, name)) for name in slots(type(value))}
    if isinstance(value, Charges) and value.value == value.most:
        values["value"] = None  # So that it stays full when it is given more uses.
    return values


def defaults(record_type: type) -> Values:
    values = {name: plain(slot.default) for name, slot in slots(record_type).items()}
    return values | ({"value": None} if record_type is Charges else {})


def overlaid(old: Any, new: Any) -> Any:
    """A dict changes only the fields that it names. Anything else replaces what was there."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old | {name: overlaid(old.get(name), value) for name, value in new.items()}
    return new


def joined(prefix: str | None, name: object) -> str:
    return f"{prefix}-{name}" if prefix else str(name)


def write(data: Data, prefix: str, record_type: type, values: Any) -> None:
    """Put a whole record in a form's data. A field that `values` lacks gets its default."""
    known = slots(record_type)
    if not isinstance(values, Mapping):
        raise Refusal(f"“{prefix}” must be a record.", "invalid")
    if unknown := values.keys() - known.keys():
        raise Refusal(f"There is no field called “{min(unknown)}”.", "invalid")
    for name, value in overlaid(defaults(record_type), dict(values)).items():
        write_field(data, joined(prefix, name), known[name], value)


def write_field(data: Data, path: str, slot: Slot, value: Any) -> None:
    if slot.shape == "part":
        write(data, path, slot.types[""], {} if value is None and slot.optional else value)
        data[path] = ON
        if slot.optional:
            data[joined(path, "kept")] = _text(path, value is not None)
    elif slot.shape in ("simple", "amount", "ref"):
        data[path] = _text(path, value)
    elif not isinstance(value, list | tuple):
        raise Refusal(f"“{path}” must be a list.", "invalid")
    elif len(value) > slot.most:
        raise Refusal(f"{slot.label}: give {slot.most} at most.", "invalid")
    elif slot.shape == "rows":
        data[path] = " ".join(map(str, range(len(value))))
        for place, row in enumerate(value):
            write_row(data, joined(path, place), slot, row)
    else:
        data.setlist(path, [_text(path, each) for each in value])


def write_row(data: Data, prefix: str, slot: Slot, row: Any) -> None:
    values = dict(row) if isinstance(row, Mapping) else {"type": None}
    tag = values.pop("type", "")
    if not (isinstance(tag, str) and tag in slot.types):
        raise Refusal(f"“{prefix}” must be a record of a known type.", "invalid")
    data[joined(prefix, "type")] = tag
    data[joined(prefix, "key")] = _text(prefix, values.pop("key", ""))
    write(data, prefix, slot.types[tag], values)


def _row(record: Record) -> Values:
    tag = record.__struct_config__.tag
    identity = {"type": tag} if tag else {"key": record.key} if isinstance(record, Thing) else {}
    return identity | dict(plain(record))


def _is_nested(value: Any) -> bool:
    return isinstance(value, Record) and not isinstance(value, Ref)


def _text(path: str, value: Any) -> str:
    if value is None or isinstance(value, bool):
        return ON if value else ""
    if not isinstance(value, str | int):
        raise Refusal(f"“{path}” must be a word or a whole number.", "invalid")
    return str(value)
