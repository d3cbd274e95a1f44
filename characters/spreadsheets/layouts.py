"""How a record is spread over a row's columns, and put together again.

Each value is in one column only. More has what the others leave, so no edit meets a stale copy.
"""

from collections.abc import Callable, Container, Iterator
from copy import deepcopy
from functools import reduce
from inspect import get_annotations
from typing import Any, TypeVar

from django.utils.text import capfirst
from msgspec import NODEFAULT, convert, inspect, structs

from characters.spreadsheets import cells
from characters.spreadsheets.amounts import Amount, Uses
from characters.spreadsheets.cells import Column, Values
from characters.spreadsheets.more import MORE
from characters.spreadsheets.prices import COIN, PRICE, Price
from rules import written
from rules.creatures import Rank, Shelves
from rules.formulas import Formula
from rules.refusal import Refusal
from rules.resistances import Resistances
from rules.things import Ref, Thing

Data = dict[str, Any]  # A record, as `rules.written` has it.
LayoutT = TypeVar("LayoutT", bound="type[Layout]")

USES = "uses"
_LAYOUTS: dict[type, type["Layout"]] = {}


def layout_for(*records: type) -> Callable[[LayoutT], LayoutT]:
    """Registers the layout of these records, and of their subclasses."""

    def register(layout: LayoutT) -> LayoutT:
        _LAYOUTS.update(dict.fromkeys(records, layout))
        return layout

    return register


def layout_of(record: type[Thing]) -> "Layout":
    return next(_LAYOUTS[each] for each in record.__mro__ if each in _LAYOUTS)(record)


@layout_for(Thing)
class Layout:
    """A column for each simple field. A subclass adds others, which it must `take` and `put`."""

    def __init__(self, record: type[Thing]) -> None:
        self.record, self.fields = record, written.fields_of(record)
        self.columns = {column.name: column for column in self.offered()}

    def offered(self) -> Iterator[Column]:
        """Of two with one name, the later is used."""
        yield cells.Title(name="name", label="Name", path=("name",))
        # What a game adds to a shared record is what its people look for first.
        declared = (name for each in self.record.__mro__ for name in get_annotations(each))
        names = (name for name in dict.fromkeys(declared) if name in self.fields and name != "name")
        yield from filter(None, (self._column([name]) for name in names))
        if "resistances" in self.fields:
            yield from (self.column("resistances", name) for name in Resistances.__struct_fields__)
        if "counter" in self.fields:
            yield Uses(name=USES, label="Uses")

    @property
    def has_more(self) -> bool:
        return "counter" in self.fields

    def split(self, record: Any) -> Values:
        rest = written.write(record)
        values = {name: column.default for name, column in self.columns.items()}
        self.take(record, rest, values)
        return values | {MORE: rest}

    def joined(self, values: Values) -> Data:
        """Raises a `Refusal` or msgspec's `ValidationError` if More does not fit."""
        data: Data = deepcopy(values[MORE])
        self.put(values, data)
        return data

    def take(self, record: Any, rest: Data, values: Values) -> None:
        """Move each column's value from `rest` to `values`."""
        for column in self.columns.values():
            if column.path:
                values[column.name] = written.write(reduce(getattr, column.path, record))
                _remove(rest, *column.path)
        if USES in self.columns and record.counter:
            values[USES] = _take_uses(record.counter, rest)

    def put(self, values: Values, data: Data) -> None:
        """Add each column's value to `data`, which starts as what More says."""
        for column in self.columns.values():
            if column.path:
                *outer, field = column.path
                if field in (within := reduce(table, outer, data)):
                    raise Refusal(f"“{field}” belongs in the column {column.label}.")
                if values[column.name] is not None:
                    within[field] = values[column.name]
        if USES in self.columns:
            _put_uses(values[USES], data)

    def finished(self, record: Any, before: Any) -> Any:
        """The record, whose references have their keys, with what no row holds of it."""
        if before is None:
            return record
        unwritten = (name for name in record.__struct_fields__ if name not in self.fields)
        return structs.replace(record, **{name: getattr(before, name) for name in unwritten})

    def assumed(self, record: Any, before: Any, named: Container[str], shelves: Shelves) -> Any:
        """The record, with what it means that a file has only the `named` columns."""
        return record

    def in_words(self, record: Any) -> dict[str, str]:
        """What More amounts to, under headings."""
        return {}

    def column(self, *path: str, **changes: Any) -> Column:
        """That of one field, which may be within another."""
        found = self._column(list(path), **changes)
        assert found is not None
        return found

    def _column(self, path: list[str], /, **changes: Any) -> Column | None:
        spec = self.fields[path[0]]
        default = spec.default
        for name in path[1:]:
            spec, default = written.fields_of(default.__class__)[name], getattr(default, name)
        meta = spec.type if isinstance(spec.type, inspect.Metadata) else inspect.Metadata(spec.type)
        title = (meta.extra_json_schema or {}).get("title")
        common: dict[str, Any] = {
            "name": spec.name,
            "label": title or capfirst(spec.name.replace("_", " ")),
            "default": None if default is NODEFAULT else written.write(default),
            "path": tuple(path),
        } | changes
        kinds = meta.type.types if isinstance(meta.type, inspect.UnionType) else [meta.type]
        kinds = [each.type if isinstance(each, inspect.Metadata) else each for each in kinds]
        if any(getattr(each, "cls", None) is Formula for each in kinds):
            return Amount(**common)
        if options := (meta.extra or {}).get("options"):
            return cells.Option(options=options, **common)
        match kinds[0]:
            case inspect.LiteralType(values=values):
                return cells.Option(options={v: capfirst(str(v)) for v in values}, **common)
            case inspect.BoolType():
                return cells.Truth(**common)
            case inspect.IntType(ge=least, le=most) if spec.name == PRICE:
                coins: Any = self.column(COIN) if COIN in self.fields else None
                return Price(least=least, most=most, coins=coins, **common)
            case inspect.IntType(ge=least, le=most):
                return cells.Number(least=least, most=most, **common)
            case inspect.StrType(max_length=most):
                return cells.Text(longest=most, **common)
            case inspect.StructType(cls=cls) if cls is Ref:
                return cells.Text(**common)
            case inspect.VarTupleType(item_type=inspect.StructType(cls=cls), max_length=most):
                if cls is Ref or issubclass(cls, Rank):
                    listing = cells.NameList if cls is Ref else cells.RankList
                    return listing(most=most or 100, **common)
        return None


def table(data: Data, name: str) -> Data:
    """The table of that name within `data`, which is added if it is missing."""
    if not isinstance(found := data.setdefault(name, {}), dict):
        raise Refusal(f"Write “{name}” as fields between {{ and }}.")
    return found


def tables(data: Data, name: str) -> list[Data]:
    return convert({name: data.get(name, [])}, dict[str, list[Data]])[name]


def _remove(data: Data, name: str, inner: str = "") -> None:
    if inner:
        data.get(name, {}).pop(inner, None)
    if not (inner and data.get(name)):
        data.pop(name, None)


def _take_uses(counter: Any, rest: Data) -> Data | None:
    """A counter that is no number of uses stays whole, and is known by its `most`."""
    own = rest["counter"] | {"value": counter.value, "most": counter.most}
    if counter.least or counter.most < 1:
        rest["counter"] = own
        return None
    said = {"most", "refills", *["value"] * (counter.value == counter.most)}
    rest["counter"] = {name: value for name, value in own.items() if name not in said}
    if not rest["counter"]:
        del rest["counter"]
    return {"most": counter.most, "refills": counter.refills}


def _put_uses(uses: Data | None, data: Data) -> None:
    counter = table(data, "counter")
    if uses:
        left = counter.get("value", uses["most"])
        counter |= uses | {"value": min(left, uses["most"]) if isinstance(left, int) else left}
    elif "most" not in counter:
        del data["counter"]
