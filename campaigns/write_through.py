"""A roll's changes go straight into the next snapshot, so that nothing is read back."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from campaigns.models import Campaign, Entry
from campaigns.notify import ANYTHING
from campaigns.snapshots import LATEST, LATEST_ENTRIES, PARTS, CachedRow, Snapshot, copied, remember
from common import sql

MOST_ROWS = 200  # So that their keys fit in a NOTIFY.


class Plan(NamedTuple):
    """For a write that changes only what is `Part.in_play`."""

    last: Snapshot
    rows: dict[Any, CachedRow]  # A copy of each changed row, for the next snapshot.
    names: set[str]  # Their keys, and their `Part.aspects` that differ.


def plan(campaign: Campaign, changes: Mapping[Any, Iterable[str]]) -> Plan | None:
    """None if the campaign has been written to already, or if these changes go beyond play."""
    if not (last := campaign.pin and campaign.pin.snapshot) or len(changes) > MOST_ROWS:
        return None
    rows, names = {}, set[str]()
    for row, fields in changes.items():
        part = PARTS.get(type(row))
        old = part and next((each for each in last.parts[part].values() if each.row == row), None)
        if not (part and old and part.in_play.issuperset(fields)):
            return None
        before, after = part.aspects(old.row), part.aspects(row)
        names.update([row.key], (name for name in after if after[name] != before[name]))
        new = copied(old.row, None if row is campaign else last.campaign)
        for name in fields:
            setattr(new, name, sql.as_stored(getattr(row, name), getattr(new, name)))
        new.logged = new.state()
        part.decode(new)
        rows[row] = CachedRow(new, old.size)
    return None if ANYTHING in names else Plan(last, rows, names - {campaign.key})


def apply(campaign: Campaign, planned: Plan, entries: Sequence[Entry], revision: int) -> None:
    """Once the write has been made, and has given the campaign this `revision`."""
    parts = dict(planned.last.parts)
    for row, new in planned.rows.items():
        part = PARTS[type(row)]
        # Its version in Postgres is unknown, so it goes under one that no load will find.
        held = parts[part].items()
        parts[part] = dict((f"#{row.pk}", new) if old.row == row else (v, old) for v, old in held)
    logged = [(entry.key, _cached(entry)) for entry in reversed(entries)]
    parts[LATEST] = dict([*logged, *parts[LATEST].items()][:LATEST_ENTRIES])
    own = planned.rows[campaign].row
    own.revision = revision
    assert campaign.pin
    campaign.pin.snapshot = remember(own, parts)


def _cached(entry: Entry) -> CachedRow:
    row = copied(entry)
    row.kind, row.audience = str(entry.kind), str(entry.audience)  # As Postgres would give them.
    return CachedRow(row, len(msgspec.json.encode([entry.facts, entry.changes])))
