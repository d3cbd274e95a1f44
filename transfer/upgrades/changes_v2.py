"""The changes in version 2's log, as they would be to the upgraded rows."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from transfer.upgrades import abilities_v2, things_v2

Row = dict[str, Any]
Path = tuple[str, ...]


class Log:
    """Upgrades one campaign's entries.

    A change to a record's name, key or references, or to what a thing does, can be upgraded only
    with the rest of that record as it then stood. So the log is read once beforehand, and those
    changes are played backwards from the record's last state.
    """

    def __init__(
        self,
        game: str,
        entries: Iterable[tuple[str, list[Row]]],
        rows: Iterable[tuple[str, Row]],
    ) -> None:
        """`entries` are keys and changes, oldest first. `rows` are models and their rows now."""
        self._game = game
        # By model and key, then by the record's path, then by entry.
        self._edits: dict[tuple[str, str], dict[Path, dict[str, list[Row]]]] = {}
        self._rewritten: dict[str, list[Row]] = defaultdict(list)
        for entry, changes in entries:
            for change in changes:
                row, path = (change["model"], change["key"]), tuple(change["path"])
                if self._needs_its_record(change):
                    edits = self._edits.setdefault(row, {}).setdefault(path[:-1], {})
                    edits.setdefault(entry, []).append(change)
                else:
                    self._play_back(row, path, change.get("before"))
        for model, last in rows:
            self._play_back((model, last["key"]), (), last)

    def entry(self, row: Row) -> Row:
        kept = [self._whole(each) for each in row["changes"] if not self._needs_its_record(each)]
        return row | {"changes": kept + self._rewritten.get(row["key"], [])}

    def _needs_its_record(self, change: Row) -> bool:
        model, path = change["model"], change["path"]
        return things_v2.is_identity(self._game, model, path) or abilities_v2.reads(path)

    def _upgraded(self, row: tuple[str, str], path: Sequence[str], value: Any) -> Any:
        model, key = row
        value = things_v2.within(self._game, model, path, value)
        return abilities_v2.within(self._game, key, path, value)

    def _whole(self, change: Row) -> Row:
        row, path = (change["model"], change["key"]), change["path"]
        sides = change.keys() & {"before", "after"}
        values = {side: self._upgraded(row, path, change[side]) for side in sides}
        return change | values | {"path": abilities_v2.moved(path)}

    def _play_back(self, row: tuple[str, str], place: Path, last: Any) -> None:
        """Rewrite the edits so far to each record within `place`, given what they left there."""
        records = self._edits.get(row, {})
        for path in [path for path in records if path[: len(place)] == place]:
            after, entries = last, records.pop(path)
            for step in path[len(place) :]:
                after = after.get(step) if isinstance(after, dict) else None
            if after is None:  # The record has gone unlogged, so there is nothing to undo.
                continue
            for entry, edits in reversed(entries.items()):
                before = _reverted(after, edits)
                sides = {"before": before, "after": after}
                sides = {side: self._upgraded(row, path, each) for side, each in sides.items()}
                for difference in _differences(abilities_v2.moved(path), sides):
                    self._rewritten[entry].append({"model": row[0], "key": row[1], **difference})
                after = before


def _reverted(record: Row, edits: list[Row]) -> Row:
    record = dict(record)
    for edit in edits:
        record.pop(edit["path"][-1], None)
        if "before" in edit:
            record[edit["path"][-1]] = edit["before"]
    return record


def _differences(path: list[str], sides: Row) -> Iterator[Row]:
    """`sides` has a "before" and an "after", unless there was no value then."""
    before, after = sides.get("before"), sides.get("after")
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys()):
            inner = {side: value[key] for side, value in sides.items() if key in value}
            yield from _differences([*path, key], inner)
    elif before != after:
        yield {"path": path, **sides}
