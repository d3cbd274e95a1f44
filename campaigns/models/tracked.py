"""Rows whose changes the log records, so that they can be undone."""

import secrets
from collections.abc import Iterable
from typing import Any, ClassVar, Self

from django.db import models

KEY_LENGTH = 10


def new_key() -> str:
    """A name for a row in URLs and JSON. Unlike an id, it counts nothing and survives an import."""
    return get_random_string(KEY_LENGTH, "abcdefghijkmnpqrstuvwxyz23456789")


def get_random_string(length: int, letters: str) -> str:
    """Django's makes a system call for each letter. Ours is fair to 32, since that divides 256."""
    return "".join(letters[byte % len(letters)] for byte in secrets.token_bytes(length))


class Undoable(models.Model):
    """Remembers its `undoable_fields` as last logged. Replace JSON, never mutate it."""

    undoable_fields: ClassVar[tuple[str, ...]]
    logged: dict[str, Any]
    key: Any

    class Meta:
        abstract = True

    @classmethod
    def from_db(cls, *args: Any, **kwargs: Any) -> Self:
        row = super().from_db(*args, **kwargs)
        row.logged = row.state()
        return row

    def state(self) -> dict[str, Any]:
        return {name: self.__dict__[name] for name in self.undoable_fields if name in self.__dict__}

    def filled(self, field: str, value: Any) -> Any:
        """A value of that field, with the defaults of whatever was added after it was stored."""
        return value

    def put(self, field: str, value: Any) -> None:
        """Set a field that holds a whole record, without logging newer defaults as changes."""
        if (was := getattr(self, field)) and getattr(self, "logged", {}).get(field) is was:
            self.logged[field] = self.filled(field, was)
        setattr(self, field, value)

    def mark(self, aspect: str) -> str:
        """Names one aspect of this row. An entry that reads it depends on those that changed it."""
        return f"{self.key}:{aspect}"

    def moved(self, before: dict[str, Any]) -> Iterable[str]:
        """The aspects that differ from `before`: its fields, and what a subclass derives."""
        return [name for name, value in self.state().items() if before.get(name, value) != value]

    def insist_possible(self) -> None:
        """Refuse an undo that has left it at odds with something that the log does not track."""

    def ledger(self, entry: Any, before: dict[str, Any]) -> Iterable[models.Model]:
        """Rows to add alongside the entry that changed this one from `before`."""
        return ()


class Tracked(Undoable):
    """Part of a campaign's game. Undoing its creation voids it, since the log still names it."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE)
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    void = models.BooleanField(default=False)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="%(class)s_key")]
