"""Entries as version 2 stored them, whichever version wrote them. Their words never change."""

from collections.abc import Container, Iterable, Mapping
from typing import Any

from transfer.upgrades import bases_v2

Row = dict[str, Any]

XP_WAITS = "The XP waits until this is revealed."


def skill_keys(items: Iterable[tuple[str, Row]], sheets: Iterable[Row]) -> set[str]:
    """Of every skill in a campaign. Each of `items` is its kind and its data."""
    listed = (data for kind, data in items if kind == "skill")
    keys = {data.get("key") or " ".join(data["name"].casefold().split()) for data in listed}
    return keys.union(*(sheet.get("skills", ()) for sheet in sheets))


def upgraded(entry: Mapping[str, Any], game: str, skills: Container[str]) -> Row:
    """The entry's new `facts`, `result` and `event`."""
    is_secret_roll = entry["audience"] == "secret" and entry["kind"] in ("check", "ruling")

    def part(old: Row) -> Row:
        # Version 1 gave this line no topic, and gave a roll no track.
        if is_secret_roll and old.get("text") == XP_WAITS:
            return {"topic": "xp"} | old
        if old["type"] == "roll" and (key := old["subject"].lower()) in skills:
            return {"track": f"skill:{key}"} | old
        return old

    def report(old: Row) -> Row:
        new = {name: value for name, value in old.items() if name != "basis"}
        if "parts" in old:
            new["parts"] = [part(each) for each in old["parts"]]
        if "steps" in old:
            new["steps"] = [report(step) for step in old["steps"]]
        if "ruled" in (flat := old.get("basis", {})):
            new["ruled"] = True
        elif flat and (basis := bases_v2.upgraded(game, flat, old)):
            new["basis"] = basis
        return new

    return {
        "facts": report(entry["facts"]),
        "result": entry["result"] and report(entry["result"]),
        "event": _event(entry),
    }


def _event(entry: Mapping[str, Any]) -> Row:
    event: Row = entry["event"]
    kind, is_public = entry["kind"], entry["audience"] == "public"
    if event.get("spans") and (kind == "reveal" or (kind == "dice" and not is_public)):
        return event | {"whisper": True}
    if kind == "chat" and event.get("manner") == "speech":
        # The speaker's name was only in the title, which for a whisper names its reader too.
        title = entry["facts"]["title"]
        return {"name": title if is_public else title.rsplit(", to ", 1)[0]} | event
    return event
