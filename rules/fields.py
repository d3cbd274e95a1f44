"""Building blocks for sheets and catalogue items.

Limits and labels are declared once, on the structs, and apply to forms, stored JSON and imports.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct


class Record(Struct, frozen=True, kw_only=True):
    pass


NAME_LENGTH = 60

Name = Annotated[str, Meta(min_length=1, max_length=NAME_LENGTH)]
Words = Annotated[str, Meta(max_length=60)]
Remark = Annotated[str, Meta(max_length=300)]


def key_for(name: str) -> str:
    """The key of a new thing with this name. Case and spacing make no difference."""
    return " ".join(name.casefold().split())


def explained(title: str, description: str = "", options: Mapping[Any, str] | None = None) -> Meta:
    """A field's label, a line of help, and a label for each value that it can take."""
    return Meta(title=title, description=description or None, extra={"options": options or {}})


def only_if(**conditions: bool | tuple[str, ...]) -> Meta:
    """An editor shows the field only while another has one of these values or, for True, any.

    One condition is enough. It may name a field of a record around this one.
    """
    return Meta(extra={"only_if": conditions})


def rare_unless(**conditions: bool | tuple[str, ...]) -> Meta:
    """An editor folds the field away, unless one of these conditions holds."""
    return Meta(extra={"rare_unless": conditions})


RARE = rare_unless()


class FieldError(ValueError):
    """A record's own check has failed. `path` leads to the field, by names and list indexes."""

    def __init__(self, message: str, *path: str | int) -> None:
        super().__init__(message)
        self.path = path


# A day or a second of game time. It is below 0 for what happened before the campaign began.
Moment = Annotated[int, Meta(ge=-(10**15), le=10**15)]
