"""Version 1's files, as version 2 would have written them."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from transfer.upgrades import entries_v1

Row = dict[str, Any]
Tables = Callable[[str], Iterable[Row]]  # Reads a table of version 1, afresh at each call.

WEEK = 7 * 24 * 60 * 60
NEW_TABLES = ("stores", "revisions", "reminders", "links", "scenes", "tokens", "bookmarks")
NEW_FIELDS: dict[str, Row] = {
    "campaign": {"scene": ""},
    "members": {"claimed_from": ""},
    "images": {"path": "", "checksum": ""},
    "calls": {"why": ""},
    "pages": {
        "folder": "",
        "state": "open",
        "aside_writers": {},
        "deleted": None,
        "kept": False,
        "pinned": False,
        "origin": "",
    },
    "nights": {
        "void": False,
        "standing": "set",
        "zone": "UTC",
        "minutes": 240,
        "answers": {},
        "repeats": "never",
        "first": None,
        "slot": 0,
    },
}


def manifest(manifest: Row) -> Row:
    return manifest


def character(character: Row, clock: int) -> Row:
    """It has no clock, so it takes its new campaign's. No wait may exceed its full length."""
    sheet = character["sheet"]
    if (course := sheet.get("course")) and course.get("ends") is not None:
        course.update(ends=min(course["ends"], clock + course["level"] * WEEK), excused_through=0)
    for study in sheet.get("studies", {}).values():
        study["ends"] = min(study["ends"], clock + study["skill"].get("weeks", 4) * WEEK)
    for key, when in sheet.get("improved", {}).items():
        sheet["improved"][key] = min(when, clock)
    return {"portrait": "", **character, "clock": clock}


def table(old: Tables, game: str, name: str) -> Iterable[Row]:
    if name in NEW_TABLES:
        return ()
    if name == "entries":
        return _entries(old)
    return (row | NEW_FIELDS.get(name, {}) for row in old(name))


def _entries(old: Tables) -> Iterator[Row]:
    people = {
        row["key"]: entries_v1.Person(row["name"], row["player"]) for row in old("characters")
    }
    reader = entries_v1.Reader(people, {row["key"] for row in old("members") if row["is_rm"]})
    # Only the entries that a later one is about are kept in memory.
    wanted, earlier = {row["about"] for row in old("entries")}, dict[str, Row]()
    for row in old("entries"):
        row.update(reader.read(row | {"words": _words(row["facts"])}, earlier.get(row["about"])))
        if row["key"] in wanted:
            earlier[row["key"]] = row
        yield row


def _words(facts: Row) -> str:
    """What the database held for searching, which files leave out."""
    words = [facts["title"], facts.get("verdict", "")]
    for part in facts.get("parts", ()):
        if not part.get("seen_by"):
            words += [part["name"], part["subject"]] if part["type"] == "roll" else [part["text"]]
    return "\n".join(filter(None, dict.fromkeys(words)))
