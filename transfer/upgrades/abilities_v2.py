"""Version 2's weapons, gear, powers, spells and creatures, as abilities that play the same.

Each had fixed fields, such as `damage` and `lays`, in place of a list of results. Whatever is given
here must have been through `things_v2`. Version 1 lacked some fields, so each is read with version
2's default.
"""

from collections.abc import Iterable, Sequence
from typing import Any

Row = dict[str, Any]

SHELVES = {"weapons": "weapon", "gear": "gear", "powers": "power", "spells": "spell"}
REPLACED = {
    *("damage", "damage_type", "healing", "heals", "protection", "lays", "lifts"),
    *("ammunition", "effect", "targets"),
}
WEAPON_DAMAGE = {"talishar": 1, "talislanta": 4, "terrisi": 2}
CREATURE_DAMAGE = WEAPON_DAMAGE | {"talishar": 2}
HANDS = {"hand": 0, "thrown": 1, "bow": 2, "crossbow": 2}
WARD = "ward:"


class Catalogue:
    """Upgrades one campaign's items. The spells among them say which creatures might cast."""

    def __init__(self, game: str, items: Iterable[Row]) -> None:
        spells = (each["data"] for each in items if each["kind"] == "spell")
        self._game, self._harmful = game, {each["key"] for each in spells if each.get("damage")}

    def item(self, row: Row) -> Row:
        data = row["data"]
        if row["kind"] == "creature":
            casts = any(ref["key"] in self._harmful for ref in data.get("spells", ()))
            data = _creature(self._game, data) | ({"weapons_only": True} if casts else {})
        elif row["kind"] in SHELVES.values():
            data = _thing(self._game, row["kind"], data)
        return row | {"data": data}


def character(game: str, row: Row) -> Row:
    """In version 2, only Talishar's creatures and NPCs cast by themselves, and those had powers."""
    data = within(game, row["key"], ["data"], row["data"])
    spells = row["data"].get("spells", {}).values()
    if row["kind"] != "player" and any(spell.get("damage") for spell in spells):
        data |= {"nature": {"weapons_only": True}}
    return row | {"data": data}


def store(game: str, row: Row) -> Row:
    return row | {"data": within(game, "", ["data"], row["data"])}


def within(game: str, owner: str, path: Sequence[str], value: Any) -> Any:
    """`value` is what the row of a character or a store, whose key is `owner`, has at `path`."""
    match path, value:
        case ["data"], dict():
            data = {name: within(game, owner, [*path, name], each) for name, each in value.items()}
            if "wards" in data:
                wards = {WARD + key: each for key, each in data.pop("wards").items()}
                data["effects"] = data.get("effects", {}) | wards
            return data
        case ["data", shelf], dict() if shelf in (*SHELVES, "wards"):
            return {key: within(game, owner, [*path, key], each) for key, each in value.items()}
        case ["data", "wards", _], dict():
            effect = ward(value) | {"lasts": "fight", "protection": value.get("protection", 1)}
            return {"effect": effect, "source": value["name"], "until": "fight"}
        case ["data", shelf, _], dict() if shelf in SHELVES:
            return _thing(game, SHELVES[shelf], value)
        case ["data", "blows"], list():
            return [_waiting(owner, blow) for blow in value]
    return value


def moved(path: Sequence[str]) -> list[str]:
    """Where the value that was at `path` is now."""
    match path:
        case ["data", "wards", key]:
            return ["data", "effects", WARD + key]
    return list(path)


def reads(path: Sequence[str]) -> bool:
    """Whether `path` is that of a field which can be upgraded only with the rest of its thing."""
    match path:
        case ["data", shelf, _, field]:
            return shelf in (*SHELVES, "wards") and field != "quantity"
    return False


def ward(old: Row) -> Row:
    """The fields of the effect that a ward now is, apart from its protection and duration."""
    terms = {"against": old.get("against", "physical"), "dice": old.get("level", 1)}
    return {"name": old["name"], "key": WARD + old["key"], **terms}


def blow(old: Row) -> Row:
    """The use behind a Terrisi hit. Any effect was given at once, so none waits with it."""
    results = [damage(old["damage"], "chest")]
    return {"cause": old["source"], "results": results, "is_attack": True}


def damage(amount: int, where: str = "") -> Row:
    return sparse({"type": "damage", "where": where}) | {"amount": amount}


def healing(amount: int, where: str = "") -> Row:
    return sparse({"type": "healing", "where": where}) | {"amount": amount}


def effects(ended: Sequence[Row], given: Row | None, when: str = "") -> list[Row]:
    """The results that end some effects and then give one. Each is a reference."""
    cures: list[Row] = [{"type": "cure", "when": when, "effects": list(ended)}] if ended else []
    inflicts: list[Row] = [{"type": "inflict", "when": when, "effect": given}] if given else []
    return [sparse(result) for result in (*cures, *inflicts)]


def sparse(fields: Row) -> Row:
    """Without those that are empty, as results, costs and landings are stored."""
    return {name: value for name, value in fields.items() if value}


def _waiting(owner: str, old: Row) -> Row:
    landing = sparse({"target": owner, "succeeded": True, "bonus": old["bonus"]})
    return {"source": old["source"], "hit": {"use": blow(old), "landing": landing}}


def _thing(game: str, kind: str, old: Row) -> Row:
    kept = {name: value for name, value in old.items() if name not in REPLACED}
    if kind == "weapon":
        cost = sparse({"ammunition": old.get("ammunition")})
        return kept | {"cost": cost, "results": _hit(old, WEAPON_DAMAGE[game])}
    if kind == "power":
        return kept | _power(old)
    harm, help_ = old.get("damage"), old.get("healing")
    amounts = [damage(harm)] if harm else [healing(help_, _place(old, "heals"))] if help_ else []
    return kept | {"results": amounts + _effects(old)}


def _power(old: Row) -> Row:
    """A power read only the numbers that suited its `effect`."""
    does, most, results = old.get("effect", "attack"), old.get("targets", 1), _effects(old)
    if does == "attack":
        results = _hit(old, 0)
    elif does == "protect":
        results.insert(0, {"type": "ward", "amount": old.get("protection", 0)})
    elif does == "heal":
        results.insert(0, healing(old.get("healing", 0), _place(old, "damage_type")))
    elif does == "narrated" and results and old.get("description"):
        # A card shows the description only of a power that has no results.
        results.append({"type": "words", "to": "user", "text": old["description"]})
    return {
        "roll": "attack" if does == "attack" else "casting",
        "targets": {} if most == 1 else {"number": most},
        "results": results,
    }


def _creature(game: str, old: Row) -> Row:
    """Its one weapon becomes its one ability, with the key that its copies' weapons had."""
    name = old.get("weapon") or "Natural weapons"
    ability = {"name": name, "key": " ".join(name.casefold().split())}
    gone = {"weapon", "damage", "damage_type", "lays", "attack_type", "style", "skill_level"}
    new = {field: value for field, value in old.items() if field not in gone}
    if game == "talishar":
        ability["attack_type"] = old.get("attack_type", "physical")
    elif game == "talislanta":
        level = old.get("skill_level", 1)
        new["skills"] = [{"skill": ref, "level": level} for ref in old.get("skills", ())]
    else:
        style = old.get("style", "hand")
        ability |= {"style": style, "hands": HANDS[style]}
    return new | {"abilities": [ability | {"results": _hit(old, CREATURE_DAMAGE[game])}]}


def _hit(old: Row, usual: int) -> list[Row]:
    """An attack has its damage even if that is 0, since modifiers add to it."""
    return [damage(old.get("damage", usual), _place(old, "damage_type")), *_effects(old, "through")]


def _effects(old: Row, when: str = "") -> list[Row]:
    return effects(old.get("lifts", ()), old.get("lays"), when)


def _place(old: Row, field: str) -> str:
    return "mental" if old.get(field) == "mental" else ""
