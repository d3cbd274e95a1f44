"""Entries as version 2 stored them, whichever version wrote them. Their words never change.

Version 2 kept a roll's basis as one flat dictionary, with keys such as "xp CHARACTER" and with JSON
inside some of its strings.
"""

import json
from collections.abc import Callable, Container, Iterable, Mapping
from typing import Any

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
        elif flat and (basis := BASES[game](flat, old)):
            new["basis"] = basis | _works(flat)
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


def _talishar(flat: Row, report: Row) -> Row | None:
    if "lost" in flat and "by" in flat:
        return {
            "type": "attack",
            "by": flat["by"],
            "track": flat["with"],
            "earns": int(flat["earns"]),
            "attribute": flat["lost"],
            "losses": _each(flat, "loss"),
            "would": _each(flat, "would"),
        }
    if not (tracks := _each(flat, "track")):
        return None
    rollers = [
        {"key": key, "track": track, "xp": flat[f"xp {key}"], "name": flat.get(f"name {key}", "")}
        for key, track in tracks.items()
    ]
    return {
        "type": "check",
        "rollers": sorted(rollers, key=lambda each: each["key"] != _first_roller(report)),
        "swing": flat.get("swing", 0),
        "course": json.loads(flat.get("course", "null")),
        "had": flat.get("had", 0),
        "wards": _each_decoded(flat, "ward"),
    }


def _talislanta(flat: Row, report: Row) -> Row | None:
    if "result" in flat:
        return {"type": "check", "by": flat.get("by", _first_roller(report)), "row": flat["result"]}
    if "row" not in flat:
        return None
    names = ("by", "row", "target", "weapon", "armour", "suggested", "damage", "lost")
    kept = {name: flat[name] for name in names if name in flat}
    return {"type": "attack", "at_once": bool(flat["at once"]), **kept}


def _terrisi(flat: Row, report: Row) -> Row | None:
    match flat.get("roll"):
        case "check":
            return {"type": "check", "by": flat["by"]}
        case "spell":
            return {"type": "casting", "by": flat["by"]}
        case "fate":
            return {"type": "fateroll", "by": flat["by"], "evil": bool(flat["evil"])}
        case "curse":
            return {"type": "curse", "by": flat["by"], "evil": bool(flat["evil"])}
        case "attack":
            blow = {name: flat[name] for name in ("source", "damage", "bonus")}
            shots = [
                {
                    "target": flat[f"shot {number}"],
                    "hit": f"hit {number}" in flat,
                    "location": flat.get(f"hit {number}") or None,
                    "lost": flat.get(f"lost {number}", 0),
                }
                for number in range(flat["shots"])
            ]
            return {"type": "attack", "by": flat["by"], "blow": blow, "shots": shots}
    return None


# Each gives None where there is too little to turn a roll, as with version 1's attacks.
BASES: dict[str, Callable[[Row, Row], Row | None]] = {
    "talishar": _talishar,
    "talislanta": _talislanta,
    "terrisi": _terrisi,
}


def _works(flat: Row) -> Row:
    return {"works": _each_decoded(flat, "works"), "done": _each_decoded(flat, "did")}


def _each(flat: Row, what: str) -> Row:
    """By character."""
    prefix = f"{what} "
    return {k.removeprefix(prefix): value for k, value in flat.items() if k.startswith(prefix)}


def _each_decoded(flat: Row, what: str) -> Row:
    return {key: json.loads(text) for key, text in _each(flat, what).items()}


def _first_roller(report: Row) -> str:
    rolls = (part for part in report.get("parts", ()) if part["type"] == "roll")
    return next((roll.get("character", "") for roll in rolls), "")
