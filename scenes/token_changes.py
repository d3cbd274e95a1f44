"""Records changes to tokens, and reverts them."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import QuerySet

from scenes.models import Token

FIELDS = ("x", "y", "size", "label", "borrower_id", "fight", "hidden", "sneaking", "removed")

# By each token's id, the fields that changed, as they were. A new token has None.
Before = dict[str, dict[str, Any] | None]


@contextmanager
def watching(tokens: QuerySet[Token]) -> Iterator[Before]:
    """The dict that this yields is filled in when the block ends."""
    before, were = Before(), _states(tokens)
    yield before
    for pk, now in _states(tokens).items():
        if (was := were.get(pk)) != now:
            before[pk] = was and {name: was[name] for name in FIELDS if was[name] != now[name]}


def restore(before: Before) -> None:
    """A new token that has been removed since is kept, so that no fight brings it back."""
    new = [pk for pk, was in before.items() if was is None]
    Token.objects.filter(pk__in=new, removed=False).delete()
    for pk, was in before.items():
        if was:
            Token.objects.filter(pk=pk).update(**was)


def _states(tokens: QuerySet[Token]) -> dict[str, dict[str, Any]]:
    return {str(row["pk"]): row for row in tokens.values("pk", *FIELDS)}
