"""Version 2's files, as version 3 writes them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from transfer.upgrades import (
    abilities_v2,
    aliases_v2,
    changes_v2,
    entries_v2,
    ranks_v2,
    revisions_v2,
    shops_v2,
    things_v2,
)

Row = dict[str, Any]
Tables = Callable[[str], Iterable[Row]]  # Reads a table of version 2, afresh at each call.

NEW_TABLES = (
    "recipes",
    "deliveries",
    "arrivals",
    "versions",
    "rules",
    "challenges",
    "counters",
    "properties",
)
NEW_FIELDS: dict[str, Row] = {
    "campaign": {"calendar": None},
    "pages": {"day": None, "character": ""},
    "encounters": {"plan": "", "runs": 0},
    "tokens": {"sneaking": False},
    "characters": {"companion_notes": "", "joined": 0},
}
# A call that was `overruled` waived all objections. These are the ones that a called roll can meet.
EVERY_CALL_OBJECTION = [
    "cannot-act",
    "in-training",
    "no-fate-roll",
    "no-perception",
    "ruling-due",
    "stopped",
    "too-grave",
    "untrained",
]
KEYLESS = "imported"  # Stands for the key of a character in a file, which has none.
MODELS = {"characters": "characters.character", "stores": "play.store", "calls": "play.call"}


def manifest(manifest: Row) -> Row:
    return manifest | {"reader": 2}


def character(character: Row, clock: int) -> Row:
    sheet = things_v2.holder(character["sheet"])
    return character | {"sheet": abilities_v2.within(character["game"], KEYLESS, ["data"], sheet)}


def table(old: Tables, game: str, name: str) -> Iterable[Row]:
    if name in NEW_TABLES:
        return ()
    if name == "items":
        items = [ranks_v2.item(game, things_v2.item(row)) for row in old(name)]
        return map(abilities_v2.Catalogue(game, items).item, items)
    if name == "characters":
        keyed = map(things_v2.Characters(old("items")).upgraded, old(name))
        return (abilities_v2.character(game, row) | NEW_FIELDS[name] for row in keyed)
    if name == "stores":
        return _stores(old, game)
    if name == "calls":
        return (things_v2.call(game, _call(row)) for row in old(name))
    if name == "entries":
        return map(shops_v2.Stock(table(old, game, "items")).entry, _entries(old, game))
    if name == "revisions":
        aliases = _aliases(old)
        return (row | {"links": aliases.taken_from(row["links"])} for row in _revisions(old))
    if name == "scenes":
        # How a scene was before it was shown is not known, so a reset covers all of it.
        return (row | {"prepared": {} if row["known"] else None} for row in old(name))
    if name == "links":
        return _links(old)
    return (row | NEW_FIELDS.get(name, {}) for row in old(name))


def _stores(old: Tables, game: str) -> Iterator[Row]:
    items = list(table(old, game, "items"))
    stores = (abilities_v2.store(game, things_v2.store(row)) for row in old("stores"))
    yield from map(shops_v2.Stock(items).store, stores)
    yield from shops_v2.markets(game, items)


def _entries(old: Tables, game: str) -> Iterator[Row]:
    items = ((row["kind"], row["data"]) for row in old("items"))
    skills = entries_v2.skill_keys(items, (row["data"] for row in old("characters")))
    log = changes_v2.Log(
        game,
        ((row["key"], row["changes"]) for row in old("entries")),
        ((model, row) for name, model in MODELS.items() for row in old(name)),
    )
    return (log.entry(row | entries_v2.upgraded(row, game, skills)) for row in old("entries"))


def _revisions(old: Tables) -> Iterator[Row]:
    lacking = {page["key"] for page in old("pages")}
    for revision in old("revisions"):
        lacking.discard(revision["page"])
        yield revision
    links = defaultdict(list)
    for link in old("links") if lacking else ():
        if link["source"] in lacking:
            links[link["source"]].append((link["part"], link["name"], link["target"]))
    for page in old("pages") if lacking else ():
        if (key := page["key"]) in lacking:
            yield {"page": key, "editor": page["author"], **revisions_v2.first(page, links[key])}


def _links(old: Tables) -> Iterator[Row]:
    aliases = _aliases(old)
    for link in old("links"):
        yield link | {"target": ""} if aliases.give_away(link["name"], link["target"]) else link


def _aliases(old: Tables) -> aliases_v2.Aliases:
    pages = {
        row["key"]: names for row in old("pages") if (names := aliases_v2.in_text(row["body"]))
    }
    now = ((row["key"], row["title"]) for row in old("pages"))
    before = ((row["page"], row["title"]) for row in old("revisions"))
    return aliases_v2.Aliases(pages, chain(now, before))


def _call(row: Row) -> Row:
    waived = EVERY_CALL_OBJECTION if row.pop("overruled") else []
    return row | {"waived": waived, "challenge": ""}
