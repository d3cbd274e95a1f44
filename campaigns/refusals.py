"""The refusals that any command can meet. Django answers the first two with 404 and 403."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeVar

import msgspec
from django import forms
from django.core.exceptions import PermissionDenied
from django.db.models import Model, QuerySet
from django.http import Http404

from rules.refusal import Refusal
from rules.things import RecordT

ModelT = TypeVar("ModelT", bound=Model)
T = TypeVar("T")


class NotFound(Refusal, Http404):
    """For a key that names nothing, and equally for one that its sender may not see."""

    code = "not-found"

    def __init__(self) -> None:
        super().__init__("That is no longer there, or is not yours to see.")


class Forbidden(Refusal, PermissionDenied):
    code = "forbidden"


class Invalid(Refusal):
    """An argument is of the wrong type, or past its limits."""

    code = "invalid"


class FieldRefusal(Refusal):
    """One argument is wrong. A form says so beside its field of that name."""

    code = "invalid"

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


class Unsaved(NamedTuple):
    reason: str
    typed: Any  # To edit further. Where two texts clash, it has both.
    stored: Any  # To send as what was seen.


class Conflict(Refusal):
    """An edit does not go with what is stored. It has what each field needs for another try."""

    code = "conflict"

    def __init__(self, fields: dict[str, Unsaved]) -> None:
        super().__init__(" ".join(each.reason for each in fields.values()))
        self.fields = fields


def insist_valid(form: forms.BaseForm) -> None:
    if not form.is_valid():
        raise Invalid(" ".join(str(error) for errors in form.errors.values() for error in errors))


def find(rows: QuerySet[ModelT], **filters: Any) -> ModelT:
    """Give it only the rows that the viewer may use."""
    try:
        return rows.get(**filters)
    except rows.model.DoesNotExist:  # type: ignore[attr-defined]
        raise NotFound from None


def find_in(things: Mapping[str, T], key: str) -> T:
    if key not in things:
        raise NotFound
    return things[key]


def revised(record: RecordT, values: Mapping[str, Any]) -> RecordT:
    """The record with these plain values in it, which are checked against its limits."""
    try:
        return msgspec.convert(msgspec.to_builtins(record) | dict(values), type(record))
    except msgspec.ValidationError as error:
        raise Invalid(str(error)) from None
