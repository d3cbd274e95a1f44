"""How an import would change a page, line by line."""

from typing import NamedTuple

from journal import revisions
from journal.markdown import source
from transfer.shared.text import Text


class Difference(NamedTuple):
    body: list[revisions.DiffLine]
    secret: list[revisions.DiffLine]
    newly_read: list[str]  # The lines that players could not read before.

    @classmethod
    def between(cls, old: Text, new: Text, *, has_readers: bool = False) -> "Difference":
        body = list(revisions.compared(old.body, new.body))
        secret = list(revisions.compared(old.secret or "", new.secret or ""))
        if not has_readers:
            return cls(body, secret, [])
        before, after = (source.public(each.body).split("\n") for each in (old, new))
        read = {"", *map(str.strip, before)}
        return cls(body, secret, [line for line in after if line.strip() not in read])

    @property
    def size(self) -> int:
        return sum(len(part) for line in (*self.body, *self.secret) for part in line)
