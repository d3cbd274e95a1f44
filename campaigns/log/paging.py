"""Reading the log a page at a time, at the same cost however long it is."""

from typing import NamedTuple

from django.http import Http404

from campaigns.log.cards import Card, cards
from campaigns.log.events import AMENDMENTS
from campaigns.models import Entry
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer

PAGE = 30


class LogSpan(NamedTuple):
    cards: list[Card]  # Newest first.
    before: str  # The key that gives the next page, if there is one.

    @property
    def cursor(self) -> str:
        return self.cards[0].key if self.cards else ""


def number_of(viewer: Viewer, key: str) -> int | None:
    """A browser's cursor is an entry's key: numbers would show gaps where the secrets are."""
    if not key.isalnum():
        return None
    return Entry.objects.visible_to(viewer).filter(key=key).values_list("number", flat=True).first()


def latest_key(viewer: Viewer) -> str:
    newest = Entry.objects.visible_to(viewer).order_by("-number")
    return newest.values_list("key", flat=True).first() or ""


def page_of(viewer: Viewer, entries: EntryQuerySet, before: str = "", size: int = PAGE) -> LogSpan:
    """`entries` must start from `visible_to`."""
    if before:
        if (number := number_of(viewer, before)) is None:
            raise Http404
        entries = entries.filter(number__lt=number)
    entries = entries.exclude(kind__in=AMENDMENTS).select_related("author").defer("changes")
    found = list(entries.order_by("-number")[: size + 1])
    return LogSpan(cards(viewer, found[:size]), found[size - 1].key if len(found) > size else "")
