"""Forms for the rules' records, made from their annotations as a ModelForm is from a model."""

import re
from collections.abc import Collection, Mapping
from inspect import get_annotations
from typing import Any

import msgspec
from django import forms
from django.core.validators import MaxLengthValidator
from django.utils.text import capfirst
from msgspec import inspect, structs

from common.forms import MergingForm
from rules.fields import NAME_LENGTH, Record, key_for
from rules.things import Ref
from rules.words import minus


class OptionField(forms.TypedChoiceField):
    """One of a Literal's values, written in any case."""

    def __init__(
        self, *, options: Mapping[Any, str], optional: bool = False, **kwargs: Any
    ) -> None:
        if optional:
            options = {None: "None", **options}
        self._values = {key_for(str(value)): value for value in options if value is not None}
        self._labels = dict(options)
        super().__init__(
            choices=[("" if v is None else str(v), label) for v, label in options.items()],
            required=not (optional or "" in options),
            empty_value=None if optional else "",
            coerce=lambda value: self._values.get(key_for(str(value))),
            **kwargs,
        )

    def to_python(self, value: Any) -> str:
        text = str(super().to_python(value))
        return str(self._values.get(key_for(text), text))

    def label_for(self, value: Any) -> str:
        return str(self._labels.get(value, "none"))


class NamesField(forms.CharField):
    """Several names, with commas or semicolons between them."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list | tuple) else value

    def to_python(self, value: Any) -> Any:
        names = re.split(r"[,;\n]", super().to_python(self.prepare_value(value)) or "")
        return tuple(filter(None, map(str.strip, names)))


class RefField(forms.CharField):
    """A thing's name, as a spreadsheet has it. Its key is looked up when the record is saved."""

    def prepare_value(self, value: Any) -> str:
        return str(value or "")

    def clean(self, value: Any) -> Ref | None:
        return Ref(name=name) if (name := super().clean(value)) else None


class RefsField(NamesField):
    def clean(self, value: Any) -> tuple[Ref, ...]:
        each = forms.CharField(max_length=NAME_LENGTH)
        return tuple(Ref(name=each.clean(name)) for name in super().clean(value))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.to_python(initial), data)


class RecordForm(MergingForm):
    """After validation, `record` is a new `record_type`, or `instance` with the user's changes.

    A command will do as the type. The fields that are `given` are not asked for.
    """

    record: Any

    def __init__(
        self,
        record_type: type[msgspec.Struct],
        data: Mapping[str, Any] | None = None,
        *,
        instance: Record | None = None,
        exclude: Collection[str] = (),
        given: Mapping[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(data, **kwargs)
        self.record_type, self.instance = record_type, instance
        self._given = dict(given or {})
        exclude = {*exclude, *self._given}
        info = inspect.type_info(record_type)
        assert isinstance(info, inspect.StructType)
        offered = (s for s in info.fields if not (s.name in exclude or is_internal(s)))
        own = {spec.name: field for spec in offered if (field := field_for(spec))}
        self._names = list(own)
        self.fields = own | self.fields
        if instance is not None:
            self.initial = structs.asdict(instance) | dict(self.initial)
            # What a record adds to its base, such as a skill's level, is what gets changed.
            self.order_fields(["name", *get_annotations(record_type)])

    def clean(self) -> dict[str, Any]:
        if self.instance is not None:
            super().clean()
        if not self.errors:
            values = self.cleaned_data if self.instance is None else self.changes
            base = {} if self.instance is None else msgspec.to_builtins(self.instance)
            values = (
                base | self._given | {name: values[name] for name in self._names if name in values}
            )
            try:
                self.record = msgspec.convert(values, self.record_type)
            except msgspec.ValidationError as error:
                raise forms.ValidationError(str(error)) from None
        return self.cleaned_data

    @property
    def typed(self) -> dict[str, Any]:
        """What its user changed, as plain values for a command."""
        values = self.cleaned_data if self.instance is None else self.changes
        return {n: self.fields[n].prepare_value(values[n]) for n in self._names if n in values}


def spelled(field: forms.Field, value: Any) -> str:
    """A value as the log and the page write it."""
    if isinstance(field, OptionField):
        return field.label_for(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return minus(value)
    return str(field.prepare_value(value) or "none")


def differences(before: Record, after: Record) -> list[str]:
    """'Level: 2 → 3', for each field that differs."""
    return [
        f"{field.label}: {spelled(field, getattr(before, name))} → "
        f"{spelled(field, getattr(after, name))}"
        for name, field in RecordForm(type(before)).fields.items()
        if getattr(before, name) != getattr(after, name)
    ]


def is_internal(spec: inspect.Field) -> bool:
    return "internal" in (getattr(spec.type, "extra", None) or {})


def field_for(spec: inspect.Field) -> forms.Field | None:
    """None for a record within the record."""
    meta = spec.type if isinstance(spec.type, inspect.Metadata) else inspect.Metadata(spec.type)
    kind, schema, extra = meta.type, meta.extra_json_schema or {}, meta.extra or {}
    optional = isinstance(kind, inspect.UnionType) and kind.includes_none
    if isinstance(kind, inspect.UnionType):
        kind = next(each for each in kind.types if not isinstance(each, inspect.NoneType))
    common: dict[str, Any] = {
        "label": schema.get("title") or capfirst(spec.name.replace("_", " ")),
        "help_text": schema.get("description", ""),
        "initial": None if spec.default is msgspec.NODEFAULT else spec.default,
    }
    if options := extra.get("options"):
        return OptionField(options=options, optional=optional, **common)
    match kind:
        case inspect.LiteralType(values=values):
            labels = {value: capfirst(str(value)) or "None" for value in values}
            return OptionField(options=labels, optional=optional, **common)
        case inspect.BoolType():
            return forms.BooleanField(required=False, **common)
        case inspect.IntType(ge=least, le=most):
            return forms.IntegerField(
                min_value=least, max_value=most, required=not optional, **common
            )
        case inspect.StrType(min_length=least, max_length=most):
            return forms.CharField(max_length=most, required=bool(least), **common)
        case inspect.StructType(cls=cls) if cls is Ref:
            return RefField(max_length=NAME_LENGTH, required=not optional, **common)
        case inspect.VarTupleType(item_type=inspect.StructType(cls=cls), max_length=most) if (
            cls is Ref
        ):
            too_many = MaxLengthValidator(most or 100, "Give %(limit_value)d names at most.")
            return RefsField(required=False, validators=[too_many], **common)
    return None
