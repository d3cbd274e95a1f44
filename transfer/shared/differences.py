"""How an import would change a page, line by line."""

from typing import NamedTuple

from campaigns.models import Campaign
from journal import indexing, revisions
from journal.markdown import hiding, source
from journal.properties import revealed
from transfer.shared.text import Text


class Difference(NamedTuple):
    body: list[revisions.DiffLine]
    secret: list[revisions.DiffLine]
    newly_read: list[str]  # The lines that players could not read before.

    @classmethod
    def between(cls, old: Text, new: Text, *, readers_in: Campaign | None = None) -> "Difference":
        """Give `readers_in`, the page's campaign, if any players can read the page."""
        body = list(revisions.compared(old.body, new.body))
        secret = list(revisions.compared(old.secret or "", new.secret or ""))
        if readers_in is None:
            return cls(body, secret, [])
        before, after = (_as_read(readers_in, each.body) for each in (old, new))
        read = {"", *map(str.strip, before)}
        return cls(body, secret, [line for line in after if line.strip() not in read])

    @property
    def size(self) -> int:
        return sum(len(part) for line in (*self.body, *self.secret) for part in line)


def _as_read(campaign: Campaign, body: str) -> list[str]:
    fields = indexing.fields_in(each for each in hiding.asides(body) if each.is_front_matter)
    return [*revealed.lines(campaign, fields), *source.public(body).split("\n")]
