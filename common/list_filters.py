"""A long list's filter, order and page. They are in the query string, so they survive a reload."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from common.pickers import LONGEST_SEARCH
from rules.names import fold, in_order

T = TypeVar("T")

PER_PAGE = 100
FEW = 12  # A list this short can be taken in at a glance.
BY_NAME_OR_NEWEST: Mapping[str, Callable[[Any], Any]] = {
    "name": lambda row: in_order(row.name),
    "newest": lambda row: -row.pk,
}


class Listing(NamedTuple, Generic[T]):
    rows: "Page[T]"
    total: int
    typed: str
    order: str
    orders: list[str]

    @property
    def is_long(self) -> bool:
        return self.total > FEW or bool(self.typed)


def filter_and_sort(
    request: HttpRequest,
    rows: Iterable[T],
    words: Callable[[T], str],
    orders: Mapping[str, Callable[[T], Any]],
    group: Callable[[T], Any] = lambda row: 0,
) -> Listing[T]:
    """The rows with every word of `?q=`, in the order that `?sort=` names, or else the first.

    That order holds within each `group`.
    """
    rows, typed = list(rows), request.GET.get("q", "")[:LONGEST_SEARCH]
    order = asked if (asked := request.GET.get("sort", "")) in orders else next(iter(orders))
    wanted = fold(typed).split()
    found = [row for row in rows if all(word in fold(words(row)) for word in wanted)]
    pages = Paginator(sorted(sorted(found, key=orders[order]), key=group), PER_PAGE)
    return Listing(pages.get_page(request.GET.get("page")), len(rows), typed, order, list(orders))
