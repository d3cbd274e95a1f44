"""Version 2's things, with their keys written out.

Version 2 left a thing's `key` empty while it could be made from the name. A field that referred
to things held their names, and the record's `links` held any key that could not be made from one.
A draft named its boxes after skills, and its choices were a key, a name, or a key followed by "~".
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from transfer.upgrades.pages_v2.names import fold

Row = dict[str, Any]


class Shape(NamedTuple):
    """A kind of record. A layout is a shape, or a dict of layouts in which "*" is any key."""

    references: tuple[str, ...] = ()
    is_thing: bool = True


THING, USABLE = Shape(), Shape(("lays", "lifts"))
KINDS = {
    "weapon": Shape(("skill", "lays", "ammunition")),
    "gear": USABLE,
    "power": USABLE,
    "spell": Shape(("skill", "lays", "lifts")),
    "effect": Shape(("rolls",)),
    "creature": Shape(("skills", "powers", "spells", "lays", "loot")),
    "kit": Shape(("items",)),
    "race": Shape(("skills",)),
    "path": Shape(("skills", "gear")),
    "archetype": Shape(("race", "paths", "strong", "fair", "spells")),
}
EFFECTS = {"*": {"effect": KINDS["effect"]}}
# The sheets of all three games, and a stash.
HOLDER = {
    **{field: {"*": THING} for field in ("skills", "weapon_skills", "armour", "wards")},
    **{f"{kind}s": {"*": KINDS[kind]} for kind in ("weapon", "power", "spell", "path")},
    "gear": {"*": USABLE},
    "effects": EFFECTS,
    "course": {"new_skill": THING},
    "studies": {"*": {"skill": THING}},
    "heritage": Shape(("skills",), is_thing=False),
}
ASKS = {
    "talishar": {"skill": THING},
    "talislanta": Shape(("skill", "stand_in", "opposing_skill"), is_thing=False),
    "terrisi": Shape(("skill",), is_thing=False),
}
# The catalogue list from which each of a draft's choices is made.
CHOICES = {
    "race": "race",
    "kit": "kit",
    "paths": "path",
    "spells": "spell",
    "weapon_skills": "weapon-skill",
    "melee": "skill",
    "language": "skill",
}


def holder(data: Row) -> Any:
    """A sheet, or a store's data."""
    return _upgraded(data, HOLDER)


def thing(data: Row) -> Row:
    """One that refers to no other."""
    return _record(data, THING)


def effects(data: Row) -> Any:
    """Those that someone bears, by key."""
    return _upgraded(data, EFFECTS)


def course(data: Row | None) -> Any:
    return _upgraded(data, HOLDER["course"])


def within(game: str, model: str, path: Sequence[str], value: Any) -> Any:
    """`value` is what a row of that model has at `path`."""
    return _upgraded(value, _layout(game, model, path))


def is_identity(game: str, model: str, path: Sequence[str]) -> bool:
    """Whether `path` is that of a record's name, key, links or references."""
    shape = _layout(game, model, path[:-1])
    return isinstance(shape, Shape) and path[-1] in ("name", "key", "links", *shape.references)


def item(row: Row) -> Row:
    return row | {"data": _upgraded(row["data"], KINDS.get(row["kind"], THING))}


def store(row: Row) -> Row:
    return row | {"data": holder(row["data"])}


def call(game: str, row: Row) -> Row:
    return row | {"ask": _upgraded(row["ask"], ASKS[game])}


class Characters:
    """Upgrades one campaign's characters. A draft's choices are looked up among its `items`."""

    def __init__(self, items: Iterable[Row]) -> None:
        self._lists = defaultdict(list)
        for each in items:
            self._lists[each["kind"]].append(each["data"])

    def upgraded(self, row: Row) -> Row:
        choices = row["choices"] and self._choices(row["choices"])
        return row | {"data": holder(row["data"]), "choices": choices}

    def _choices(self, typed: Mapping[str, str]) -> dict[str, str]:
        choices = {field: text for field, text in typed.items() if not field.startswith("level-")}
        for skill in self._lists["skill"]:
            box = f"level-{_key_for(skill['name']).replace(' ', '_')}"
            if box in typed:
                choices[f"level-{quote(_key(skill), safe='')}"] = typed[box]
        for field in typed.keys() & CHOICES.keys():
            offered = self._lists[CHOICES[field]]
            if CHOICES[field] == "skill":
                offered = [skill for skill in offered if skill.get("role") == field]
            names = {_key(each): fold(each["name"]) for each in offered}
            choices[field] = "\n".join(_chosen(sent, names) for sent in typed[field].splitlines())
        return choices


def _layout(game: str, model: str, path: Iterable[str]) -> Any:
    layouts = {
        "characters.character": {"data": HOLDER},
        "play.store": {"data": HOLDER},
        "play.call": {"ask": ASKS[game]},
    }
    layout: Any = layouts.get(model)
    for step in path:
        layout = _within(layout, step)
    return layout


def _within(layout: Any, step: str) -> Any:
    return layout.get(step, layout.get("*")) if isinstance(layout, dict) else None


def _upgraded(value: Any, layout: Any) -> Any:
    if layout is None or not isinstance(value, dict):
        return value
    if isinstance(layout, Shape):
        return _record(value, layout)
    return {step: _upgraded(each, _within(layout, step)) for step, each in value.items()}


def _record(old: Row, shape: Shape) -> Row:
    record = dict(old)
    links = {(field, name): key for field, name, key in record.pop("links", ())}
    for field in record.keys() & set(shape.references):
        is_one = isinstance(old[field], str)
        names = filter(None, [old[field]] if is_one else old[field])
        refs = [{"name": name, "key": links.get((field, name)) or _key_for(name)} for name in names]
        record[field] = next(iter(refs), None) if is_one else refs
    if shape.is_thing:
        record["key"] = _key(old)
    return record


def _key(thing: Row) -> str:
    return str(thing.get("key") or _key_for(thing["name"]))


def _key_for(name: str) -> str:
    return " ".join(name.casefold().split())


def _chosen(sent: str, names: Mapping[str, str]) -> str:
    """What a field took it for: a marked key, a name or a bare key, in that order."""
    if sent.endswith("~") and sent[:-1] in names:
        return sent[:-1]
    key, name = sent if sent in names else _key_for(sent), fold(sent)
    if names.get(key) == name:
        return key
    return next((each for each in names if names[each] == name), key.removesuffix("~"))
