"""Rows that play changes in place, such as a shop's stock, as they were before it did."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import msgspec

from campaigns.log.changes import Change
from campaigns.log.events import EntryKind
from campaigns.models import Campaign, Tracked

RowT = TypeVar("RowT", bound=Tracked)
# Given an entry's cast, and its changes to one row.
IsPlay = Callable[[list[str], list[Change]], bool]


def rewound(campaign: Campaign, rows: Iterable[RowT], is_play: IsPlay) -> list[RowT]:
    """Each value goes back to where the RM last put it, by the log. Never save these rows."""
    if not (keyed := {row.key: row for row in rows}):
        return []
    model = next(iter(keyed.values()))._meta.label_lower
    entries = campaign.entries.filter(changes__contains=[{"model": model}]).standing()
    entries = entries.exclude(kind=EntryKind.UNDO).order_by("number")
    first: dict[Any, Change] = {}
    for kind, cast, stored in entries.values_list("kind", "cast", "changes").iterator():
        by_row: dict[str, list[Change]] = {}
        for change in msgspec.convert(stored, list[Change]):
            if change.model == model and change.key in keyed and change.path[0] == "data":
                by_row.setdefault(change.key, []).append(change)
        for changes in by_row.values():
            was_play = kind != EntryKind.CATALOGUE and is_play(cast, changes)
            for change in changes:
                if was_play:
                    first.setdefault((change.key, change.path), change)
                else:
                    first.pop((change.key, change.path), None)
    for change in first.values():
        change.revert(keyed[change.key])
    return list(keyed.values())
