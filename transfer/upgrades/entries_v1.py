"""Entries that version 1 wrote, which told some things only in words.

All knowledge of that wording is here. A migration and the importer both read through it, so what
it gives for a version 1 log must never change.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

Row = Mapping[str, Any]

WAITING = "The XP waits until this is revealed."
COLUMNS = ("shown", "rollers", "fight", "event", "result", "reads", "affects")
BLOWS = ("attack", "power", "spell")
ACTS = (*BLOWS, "check", "turn", "training", "money", "fate", "wound")
# Their casts hold more than their cards tell.
RETICENT = ("xp", "time", "rest", "call")
ASPECTS = {
    "vitals": {"attributes", "hit_points", "suggested_damage", "injuries", "blows", "fate", "dead"},
    "state": {"dead", "demon_spawn"},
    "arms": {"weapons", "armour", "wards", "powers", "spells"},
    "dates": {"course", "studies"},
}


class Person(NamedTuple):
    name: str
    player: str | None  # A member's key.


NOBODY = Person("", None)


class Reader:
    """Give it one campaign's entries in order. Each is a row with its `author`'s key."""

    def __init__(self, people: Mapping[str, Person], rms: set[str]) -> None:
        self.people, self.rms = people, rms
        self._fight = ""
        self._hidden: dict[str, set[str]] = defaultdict(set)

    def read(self, entry: Row, about: Row | None) -> dict[str, Any]:
        """The `COLUMNS` that it lacks. `about` has been read already."""
        fight = self._fight
        for change in entry["changes"]:
            self._follow(change)
        fight, event = self._fight or fight, self._event(entry)
        return {
            "shown": about["shown"] if about else self._shown(entry, self._hidden[fight]),
            "rollers": about["rollers"] if about else self._rollers(entry),
            "fight": fight,
            "event": event,
            "result": self._result(entry, about),
            "reads": sorted(set(_reads(entry, event))),
            "affects": sorted(set(_affects(entry))),
        }

    def _follow(self, change: Row) -> None:
        after, hidden = change.get("after"), self._hidden[change["key"]]
        match change["path"]:
            case ["fight"]:
                self._fight = after if isinstance(after, str) and len(after) == 10 else ""
            case ["data", "combatants", key] if isinstance(after, dict):
                (hidden.add if after.get("hidden") else hidden.discard)(key)
            case ["data", "combatants", key, "hidden"]:
                (hidden.add if after else hidden.discard)(key)

    def _shown(self, entry: Row, hidden: set[str]) -> list[str]:
        seen = [key for key in entry["cast"] if key not in hidden]
        if entry["kind"] not in RETICENT:
            return seen
        return [key for key in seen if self._names(key, entry["words"])]

    def _names(self, key: str, text: str) -> bool:
        person = self.people.get(key)
        return bool(person and re.search(rf"(?<!\w){re.escape(person.name)}(?!\w)", text))

    def _rollers(self, entry: Row) -> dict[str, str]:
        rollers, author = {}, entry["author"]
        for key in {roll.get("character", "") for roll in _parts(entry["facts"], "roll")}:
            if not key or (author not in self.rms and [key] == entry["cast"][:1]):
                rollers[key] = author
            elif key in self.people and (player := self.people[key].player):
                rollers[key] = player
        return rollers

    def _event(self, entry: Row) -> dict[str, Any]:
        kind, facts, cast = entry["kind"], entry["facts"], entry["cast"]
        basis = facts.get("basis", {})
        for name, tag in (("page", "shown"), ("date", "nightplanned"), ("night", "nightended")):
            if kind in ("handout", "night") and name in basis:
                return {"type": tag, name: basis[name]}
        if kind == "fight":
            return _of_fight(entry)
        if kind == "ruling":
            return {"type": "ruled"}
        if kind == "character" and cast:
            for change in entry["changes"]:
                if change["path"] == ["status"] and change.get("after") in ("active", "retired"):
                    return {"type": "passage", "character": cast[0], "to": change["after"]}
        if cast and _is_decision(entry):
            return {"type": "decided", "character": cast[0]}
        if cast and kind in ACTS:
            return {"type": "acted", "actor": cast[0], "targets": cast[1:]}
        return {"type": "noted"}

    def _result(self, entry: Row, about: Row | None) -> Row | None:
        facts = entry["facts"]
        if about and entry["kind"] == "ruling":
            return _ruled(about["result"] or about["facts"], facts) if "verdict" in facts else None
        if about and entry["kind"] == "reveal" and "awards" in about["facts"]:
            return {**facts, "awards": about["facts"]["awards"]}
        if not any(line.get("topic") == "death" for line in _parts(facts, "line")):
            return None
        return {**facts, "parts": [self._placed(part, entry["cast"]) for part in facts["parts"]]}

    def _placed(self, part: Row, cast: list[str]) -> Row:
        """A death's line, with the key of whoever died."""
        if part.get("topic") != "death":
            return part
        named = [key for key in cast if self._names(key, part["text"])] or cast[-1:]
        longest = max(named, key=lambda key: len(self.people.get(key, NOBODY).name), default="")
        return {**part, "about": longest}


def _parts(facts: Row, kind: str) -> list[Row]:
    return [part for part in facts.get("parts", ()) if part["type"] == kind]


def _fields(entry: Row) -> Iterator[tuple[str, str]]:
    for change in entry["changes"]:
        if change["model"] == "characters.character" and change["path"][1:]:
            yield change["key"], change["path"][1]


def _is_decision(entry: Row) -> bool:
    if entry["kind"] not in ("death", "wound", "fate"):
        return False
    waited = {"blows", "suggested_damage"}
    verdicts = ("Dead", "Alive", "Unconscious", "Lost", "Reprieved")
    return entry["facts"].get("verdict") in verdicts or any(f in waited for _, f in _fields(entry))


def _of_fight(entry: Row) -> dict[str, Any]:
    lines = [line["text"] for line in _parts(entry["facts"], "line")]

    def listed(opening: str) -> list[dict[str, str]]:
        """A name may hold a comma, so the whole list passes for one."""
        found = (line.removeprefix(opening)[:-1] for line in lines if line.startswith(opening))
        return [{"key": "", "name": names} for names in found]

    for change in entry["changes"]:
        match change["path"], change.get("before"), change.get("after"):
            case ["status"], "prepared", "running":
                return {"type": "fightbegan", "foes": listed("Against ")}
            case ["status"], _, "ended":
                rounds = re.match(r"[0-9]{1,6}", entry["facts"].get("verdict", ""))
                return {
                    "type": "fightended",
                    "rounds": int(rounds[0]) if rounds else 0,
                    "fallen": listed("Fallen: "),
                    "standing": listed("Still standing: "),
                }
            case ["data", "combatants", key], dict(), None if key in entry["cast"]:
                return {"type": "left", "character": key}
    return {"type": "noted"}


def _ruled(facts: Row, ruling: Row) -> Row:
    verdict, tone = ruling["verdict"], ruling.get("tone", "")
    tones = {"Success": "good", "Failure": "bad", "Tie": "mixed", "No damage": "mixed"}
    tone = tones.get(verdict) or (facts.get("tone", "") if verdict.endswith(" damage") else tone)
    parts, rolls = list(facts.get("parts", ())), _parts(facts, "roll")
    if len(rolls) == 1 and not verdict.endswith(" damage"):
        parts[parts.index(rolls[0])] = {**rolls[0], "passed": tone != "bad"}
    earned: Counter[tuple[str, str]] = Counter()
    for award in (*facts.get("awards", ()), *ruling.get("awards", ())):
        earned[award["character"], award["track"]] += award["amount"]
    awards = [{"character": c, "track": t, "amount": xp} for (c, t), xp in earned.items() if xp]
    parts += ruling.get("parts", ())
    ruled = {"verdict": verdict, "tone": tone, "parts": parts, "awards": awards}
    return {**facts, **ruled, "basis": {"ruled": 1}}


def _reads(entry: Row, event: Row) -> Iterator[str]:
    if entry["kind"] == "training":
        yield ":clock"
    if entry["kind"] == "rest":
        yield ":fight"
    for key in entry["cast"]:
        if entry["kind"] in ACTS:
            yield f"{key}:state"
        if entry["kind"] in BLOWS:
            yield f"{key}:arms"
        if event["type"] in ("decided", "fightended"):
            yield f"{key}:vitals"


def _affects(entry: Row) -> Iterator[str]:
    for change in entry["changes"]:
        yield f"{change['key']}:{change['path'][0]}"
        if (change["model"], change["path"]) == ("characters.character", ["status"]):
            yield f"{change['key']}:state"
    for key, field in _fields(entry):
        yield from (f"{key}:{aspect}" for aspect, fields in ASPECTS.items() if field in fields)
