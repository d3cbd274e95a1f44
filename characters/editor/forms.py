"""A form for a record, with a prefixed form for each record within it. They share their data."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from inspect import get_annotations
from typing import Any, ClassVar, NamedTuple

import msgspec
from django import forms
from django.forms.boundfield import BoundField
from django.utils.functional import cached_property

from campaigns.game import CREATURE, SKILL, CatalogueList
from characters.editor import values
from characters.editor.fields import NEW, Picking, field_of
from characters.editor.scope import Scope
from characters.editor.slots import Conditions, Slot, slots
from characters.editor.values import Data, joined
from common.forms import Form
from rules import things
from rules.counters import COUNTER
from rules.effects import EFFECT
from rules.fields import FieldError, Record, key_for
from rules.names import fold
from rules.resistances import DAMAGE_KIND
from rules.things import Thing

# The lists to which a thing can be added on the spot, and the fields to ask for if not all.
MADE_ON_THE_SPOT = {
    EFFECT: None,
    COUNTER: None,
    SKILL: None,
    DAMAGE_KIND: ("name",),
    "gear": ("name",),
}
UNNAMED = "Unnamed"


@dataclass(frozen=True)
class Sitting:
    """What all the forms of one editor share."""

    scope: Scope
    data: Data
    on_a_page: bool = False  # Rather than in a command.
    is_drafting: bool = False  # Nobody has pressed Save, so a blank field is no mistake yet.
    auto_id: str = "id_%s"


class Cell(NamedTuple):
    """One place in a form's layout. Only one of `field`, `part` and `rows` is set."""

    field: BoundField | None = None
    part: "PartForm | None" = None
    rows: "Rows | None" = None
    maker: "Maker | None" = None


class PartForm(Form):
    """After validation, `record` is what its data describes, or None."""

    OF: ClassVar[type | None] = None  # A subclass is used for such records.
    FIRST: ClassVar[tuple[str, ...]] = ("name", "description")
    LAST: ClassVar[tuple[str, ...]] = ()
    _ADAPTED: ClassVar[dict[type, type["PartForm"]]] = {}

    data: Data
    record: Any = None
    title = ""
    is_row = False

    def __init_subclass__(cls) -> None:
        if cls.OF:
            PartForm._ADAPTED[cls.OF] = cls

    @staticmethod
    def class_for(record_type: type) -> type["PartForm"]:
        return next(filter(None, map(PartForm._ADAPTED.get, record_type.__mro__)), PartForm)

    def __init__(
        self,
        record_type: type[Record],
        sitting: Sitting,
        prefix: str = "",
        parent: "PartForm | None" = None,
        exclude: Collection[str] = (),
    ) -> None:
        super().__init__(sitting.data, prefix=prefix or None, auto_id=sitting.auto_id)
        self.record_type, self.sitting, self.parent = record_type, sitting, parent
        self.scope, self.exclude = sitting.scope, {*exclude}
        self.given: dict[str, Any] = {}  # The record's fields that the form does not ask for.
        self.lacking: list[str] = []  # The labels of what is blank while drafting.
        self.prepare()
        self.slots = {n: s for n, s in slots(record_type).items() if n not in self.exclude}
        self.parts: dict[str, PartForm] = {}
        self.lists: dict[str, Rows] = {}
        self.makers: dict[str, Maker] = {}
        for slot in self.slots.values():
            self._add(slot)
        self.adapt()

    def prepare(self) -> None:
        """A subclass may change the data or `exclude` here, before there are any fields."""

    def adapt(self) -> None:
        """A subclass may change the fields here."""

    def _add(self, slot: Slot) -> None:
        name, path = slot.name, self.add_prefix(slot.name)
        if slot.shape == "part":
            kind = slot.types[""]
            self.parts[name] = part = self.class_for(kind)(kind, self.sitting, path, self)
            part.title = part.title or slot.label
        elif slot.shape == "rows":
            self.lists[name] = Rows(self, slot)
        elif (listed := self._list_to_add_to(slot)) is None:
            self.fields[name] = field_of(slot, self.scope)
        else:
            self.fields[name] = field_of(slot, self.scope, f"New {listed.singular}…")
            if NEW in self.data.getlist(path):
                self.makers[name] = Maker(listed, self, path)

    def _list_to_add_to(self, slot: Slot) -> CatalogueList | None:
        if not (slot.pointer and self.sitting.on_a_page and self.scope.viewer.is_rm):
            return None
        kind = slot.pointer.kinds[-1]
        return self.scope.game.kind(kind) if kind in MADE_ON_THE_SPOT else None

    # What has been typed

    def typed(self, name: str) -> str:
        return str(self.data.get(self.add_prefix(name)) or "")

    def set(self, name: str, value: str) -> None:
        self.data[self.add_prefix(name)] = value

    def holds(self, conditions: Conditions) -> bool:
        return any(self.has(name, wanted) for name, wanted in conditions.items())

    def has(self, name: str, wanted: bool | tuple[str, ...]) -> bool:
        if name in self.lists:
            found = [row.typed("type") or "row" for row in self.lists[name].forms]
        elif name in self.fields or self.parent is None:
            found = [self.typed(name)]
        else:
            return self.parent.has(name, wanted)
        if isinstance(wanted, bool):
            return any(each not in ("", "0") for each in found)
        return any(each in wanted for each in found)

    def matters(self, name: str) -> bool:
        """A field that does not is out of sight, and keeps its value in case it matters again."""
        conditions = self.slots[name].only_if if name in self.slots else None
        return conditions is None or self.holds(conditions)

    def is_rare(self, name: str) -> bool:
        conditions = self.slots[name].rare_unless if name in self.slots else None
        return conditions is not None and not self.holds(conditions)

    def within(self) -> Iterator["PartForm"]:
        """Every form in sight, each after those inside it, and this one last."""
        for name in filter(self.matters, self.slots):
            if name in self.parts:
                yield from self.parts[name].within()
            elif name in self.makers:
                yield from self.makers[name].within()
            for row in self.lists[name].forms if name in self.lists else ():
                yield from row.within()
        yield self

    # Validation

    def full_clean(self) -> None:
        for name, maker in self.makers.items():
            field = self.fields[name]
            assert isinstance(field, Picking)
            field.made = maker.record.ref if maker.is_valid() and maker.record else None
        super().full_clean()

    def clean(self) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for name, slot in self.slots.items():
            value = self._value_of(slot)
            if value is msgspec.NODEFAULT and not self.matters(name):
                self.errors.pop(name, None)
                value = slot.default
            found[name] = value
        if self.sitting.is_drafting:
            self._excuse_blanks(found)
        if not (self.errors or any(value is msgspec.NODEFAULT for value in found.values())):
            try:
                self.record = self.build(found)
            except ValueError as error:
                self.blame(str(error), *(error.path if isinstance(error, FieldError) else ()))
        return self.cleaned_data

    def build(self, found: dict[str, Any]) -> Any:
        """Raises `ValueError`."""
        return self.record_type(**self.given | found)

    def _value_of(self, slot: Slot) -> Any:
        """NODEFAULT stands for a value that has a mistake."""
        if slot.name in self.lists:
            return self.lists[slot.name].records()
        if (part := self.parts.get(slot.name)) is None:
            return self.cleaned_data.get(slot.name, msgspec.NODEFAULT)
        if slot.optional and not part.typed("kept"):
            part.errors.clear()
            return None
        return part.record if part.is_valid() and part.record is not None else msgspec.NODEFAULT

    def _excuse_blanks(self, found: dict[str, Any]) -> None:
        for name in [name for name in self.errors if self.has_error(name, "required")]:
            del self.errors[name]
            if name == "name":
                found[name] = UNNAMED
            else:
                self.lacking.append(str(self.fields[name].label))

    def blame(self, reason: str, *path: str | int) -> None:
        """Show an error beside the field that `path` leads to, or as near as it is in sight."""
        name, *rest = path or ("",)
        name = str(name) if self.matters(str(name)) else ""
        if name in self.parts:
            self.parts[name].blame(reason, *rest)
        elif name in self.lists:
            self.lists[name].blame(reason, *rest)
        else:
            self.add_error(name if name in self.fields else None, reason)

    def mistakes(self) -> Iterator[tuple[str, str]]:
        """Each error in sight, with the name of its input."""
        for form in self.within():
            for name, errors in form.errors.as_data().items():
                label = f"{form.fields[name].label}: " if name in form.fields else ""
                for error in errors:
                    reason = getattr(error, "reason", None) or error.messages[0]
                    yield form.add_prefix(name), label * (error.code is not None) + reason
            yield from ((rows.path, each) for rows in form.lists.values() for each in rows.errors)

    # Layout

    @cached_property
    def names(self) -> list[str]:
        every = [*self.slots, *(name for name in self.fields if name not in self.slots)]
        ranks = {name: place - 99 for place, name in enumerate(self.FIRST)}
        if self.scope.sheet is not None and type(self) is PartForm:
            # What a sheet's record adds to the catalogue's, such as a level, is what gets changed.
            ranks = dict.fromkeys(get_annotations(self.record_type), -1) | ranks
        ranks |= {name: place + 1 for place, name in enumerate(self.LAST)}
        return sorted(every, key=lambda name: ranks.get(name, 0))

    def _cells(self, *, rare: bool) -> list[Cell]:
        return [
            Cell(
                self[name] if name in self.fields else None,
                self.parts.get(name),
                self.lists.get(name),
                self.makers.get(name),
            )
            for name in self.names
            if self.matters(name) and self.is_rare(name) == rare
        ]

    def usual_cells(self) -> list[Cell]:
        return self._cells(rare=False)

    def rare_cells(self) -> list[Cell]:
        return self._cells(rare=True)

    def unfold(self) -> bool:
        """Whether any of the rare fields is in use."""
        rare = [name for name in self.slots if self.matters(name) and self.is_rare(name)]
        return any(name in self.errors or self.is_set(name) for name in rare)

    def is_set(self, name: str) -> bool:
        if name in self.parts:
            return any(map(self.parts[name].is_set, self.parts[name].slots))
        usual = values.plain(self.slots[name].default)
        return name in self.fields and self.fields[name].has_changed(usual, self[name].data)

    def carried(self) -> list[tuple[str, str]]:
        """The hidden inputs: how its parts are arranged, and the values that are out of sight."""
        paths = [self.add_prefix(name) for name in self.bookkeeping()]
        for name in self.names:
            paths += [] if self.matters(name) else self.inputs(name)
        return [(path, value) for path in dict.fromkeys(paths) for value in self.data.getlist(path)]

    def bookkeeping(self) -> list[str]:
        return [*self.parts, *self.lists, *(["type", "key"] if self.is_row else [])]

    @property
    def heading(self) -> str:
        return self.typed("name").strip() or self.title

    def inputs(self, name: str) -> list[str]:
        path = self.add_prefix(name)
        if (part := self.parts.get(name)) is None:
            return [path]
        return [path, *(each for inner in part.names for each in part.inputs(inner))]


class Rows:
    """A list of records. Adding, removing and moving a row change only the list of their ids."""

    def __init__(self, owner: PartForm, slot: Slot) -> None:
        self.owner, self.slot, self.path = owner, slot, owner.add_prefix(slot.name)
        self.errors: list[str] = []
        self.forms: list[PartForm] = []
        self.ids: list[str] = []
        for each in list(dict.fromkeys(owner.typed(slot.name).split()))[: slot.most]:
            prefix = joined(self.path, each)
            kind = slot.types.get(str(owner.data.get(joined(prefix, "type"), "")))
            if kind and each.isascii() and each.isdecimal() and len(each) < 6:
                self.ids.append(each)
                self.forms.append(owner.class_for(kind)(kind, owner.sitting, prefix, owner))
                self.forms[-1].is_row = True
        self._give_keys()

    def each(self) -> list[tuple[str, PartForm]]:
        return list(zip(self.ids, self.forms, strict=True))

    @property
    def is_full(self) -> bool:
        return len(self.forms) >= self.slot.most

    def _give_keys(self) -> None:
        """A stored row keeps its key, and a new one gets it from its name."""
        stored = getattr(self.owner.scope.stored, self.slot.name, ())
        unclaimed = {each.key for each in stored if isinstance(each, Thing)}
        named = [form for form in self.forms if issubclass(form.record_type, Thing)]
        taken = unclaimed & {form.typed("key") for form in named}
        for form in named:
            if (key := form.typed("key")) in unclaimed:
                unclaimed.remove(key)
            else:
                form.set("key", "")
                taken.add(key := things.free_key(key_for(form.typed("name") or UNNAMED), taken))
            form.given["key"] = key

    def records(self) -> Any:
        names: set[str] = set()
        for form in self.forms:
            if (name := fold(form.typed("name"))) in names and form.is_valid():
                form.add_error("name", "Another has this name already.")
            names |= {name} - {""}
        if all([form.is_valid() and form.record is not None for form in self.forms]):  # noqa: C419
            return tuple(form.record for form in self.forms)
        return msgspec.NODEFAULT

    def blame(self, reason: str, *path: str | int) -> None:
        if path and isinstance(path[0], int):
            self.forms[path[0]].blame(reason, *path[1:])
        else:
            self.errors.append(reason)

    def arrange(self, ids: list[str]) -> None:
        self.owner.data[self.path] = " ".join(ids)

    def append(self, row: dict[str, Any]) -> str:
        """Returns the new row's prefix."""
        new = str(max(map(int, self.ids), default=-1) + 1)
        values.write_row(self.owner.data, joined(self.path, new), self.slot, row)
        self.arrange([*self.ids, new])
        return joined(self.path, new)


class Maker(PartForm):
    """A thing that is made on the spot, for the field at `path`."""

    def __init__(self, kind: CatalogueList, owner: PartForm, path: str) -> None:
        self.kind, self.path, self.title = kind, path, f"New {kind.singular}"
        prefix, asked = joined(path, "new"), MADE_ON_THE_SPOT[kind.slug]
        self._is_a_creatures = any(
            each.slug == CREATURE and each.record is _outermost(owner).record_type
            for each in owner.scope.game.kinds
        )
        if joined(prefix, "name") not in owner.data:
            values.write(owner.data, prefix, kind.record, {})
            is_secret = self._is_a_creatures and kind.slug in (EFFECT, COUNTER)
            owner.data[joined(prefix, "secret")] = values.ON * is_secret
        exclude = slots(kind.record).keys() - asked if asked else ()
        super().__init__(kind.record, owner.sitting, prefix, None, exclude)

    def adapt(self) -> None:
        self.fields["secret"] = secrecy_field()
        if self.kind.slug not in (EFFECT, COUNTER):
            self.fields["secret"].widget = forms.HiddenInput()

    def build(self, found: dict[str, Any]) -> Any:
        return self.scope.directory.identified(self.kind.slug, super().build(found))

    @property
    def is_blank(self) -> bool:
        return not self.typed("name").strip()

    def choose(self, key: str) -> None:
        """Once it is in the catalogue, pick it in place of "New…"."""
        chosen = self.data.getlist(self.path)
        self.data.setlist(self.path, [key if each == NEW else each for each in chosen])
        del self.data[self.add_prefix("name")]


def secrecy_field() -> forms.BooleanField:
    return forms.BooleanField(label="Keep it out of the players' lists", required=False)


def _outermost(form: PartForm) -> PartForm:
    return _outermost(form.parent) if form.parent else form
