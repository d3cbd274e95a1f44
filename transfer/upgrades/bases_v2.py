"""The facts that version 2 stored with a roll, so that the RM can still overrule it.

They were one flat dictionary, with keys such as "xp CHARACTER" and with JSON inside some of its
strings. "works CHARACTER" was what an ability would do besides an attack's damage, and "did
CHARACTER" was what it had done. Those are now its `use`, `landings` and `applied`.
"""

import json
from typing import Any

from transfer.upgrades import abilities_v2, things_v2
from transfer.upgrades.abilities_v2 import damage, healing, sparse

Row = dict[str, Any]

NAME_LENGTH = 60
SUCCESSES = ("PARTIAL", "FULL", "CRITICAL")


def upgraded(game: str, flat: Row, report: Row) -> Row | None:
    """None where there is too little to turn a roll, as with version 1's attacks."""
    return {"talishar": _talishar, "talislanta": _talislanta, "terrisi": _terrisi}[game](
        flat, report
    )


def _talishar(flat: Row, report: Row) -> Row | None:
    if "lost" in flat and "by" in flat:
        return _talishar_attack(flat)
    if not (tracks := _each(flat, "track")):
        return None
    rollers = [
        {"key": key, "track": track, "xp": flat[f"xp {key}"], "name": flat.get(f"name {key}", "")}
        for key, track in tracks.items()
    ]
    rollers.sort(key=lambda each: each["key"] != _first_roller(report))
    return {
        "type": "check",
        "rollers": rollers,
        "swing": flat.get("swing", 0),
        "course": things_v2.course(json.loads(flat.get("course", "null"))),
        "had": flat.get("had", 0),
        **_warded(flat, _cast(flat, rollers[0]["key"]), passed=report.get("tone") == "good"),
    }


def _talishar_attack(flat: Row) -> Row:
    """Only each target's loss was kept or, after a miss, what one success would have cost them."""
    losses, would, where = _each(flat, "loss"), _each(flat, "would"), flat["lost"]
    return {
        "type": "attack",
        "by": flat["by"],
        "track": flat["with"],
        "earns": int(flat["earns"]),
        "use": _attack(flat, damage(0, where)),
        "landings": [
            {"target": key, "succeeded": not would, "instead": would.get(key, loss)}
            for key, loss in losses.items()
        ],
        "applied": [
            *(_wound(key, loss, loss, where) for key, loss in losses.items() if loss),
            *_effects_applied(flat),
        ],
    }


def _warded(flat: Row, cast: Row, *, passed: bool) -> Row:
    """What was `cast`, with the ward that came first, if there was one."""
    if not (wards := _each_decoded(flat, "ward")):
        return cast
    wards = {key: things_v2.thing(each) for key, each in wards.items()}
    first, use = next(iter(wards.values())), cast.get("use", {})
    result = {"type": "ward", "amount": first.get("protection", 1)}
    raised = [
        {"step": {"who": key, "result": result}, "before": {abilities_v2.ward(each)["key"]: None}}
        for key, each in wards.items()
        if passed
    ]
    return {
        "use": {"cause": first["name"]}
        | use
        | {"results": [result, *use.get("results", ())], "ward": abilities_v2.ward(first)},
        "landings": [{"target": key, "succeeded": passed} for key in wards],
        "applied": [*raised, *cast.get("applied", ())],
    }


def _talislanta(flat: Row, report: Row) -> Row | None:
    if "result" in flat:
        by = flat.get("by", _first_roller(report))
        return {"type": "check", "by": by, "row": flat["result"], **_cast(flat, by)}
    if "row" not in flat:
        return None
    row, target, dealt = flat["row"], flat["target"], flat.get("damage", 0)
    landing = {"target": target, "succeeded": row in SUCCESSES, "halved": row == "PARTIAL"}
    wounds = [_wound(target, dealt, flat["lost"])] if dealt else []
    return {
        "type": "attack",
        "by": flat["by"],
        "row": row,
        "at_once": bool(flat["at once"]),
        "rows": {target: row},
        "use": _attack(flat, damage(flat["weapon"])),
        "landings": [landing | {"stops": flat["armour"], "waits": "suggested" in flat}],
        "applied": [*wounds, *_effects_applied(flat)],
    }


def _terrisi(flat: Row, report: Row) -> Row | None:
    match flat.get("roll"):
        case "check":
            return {"type": "check", "by": flat["by"]}
        case "spell":
            return {"type": "casting", "by": flat["by"], **_cast(flat, flat["by"], "chest")}
        case "fate":
            return {"type": "fateroll", "by": flat["by"], "evil": bool(flat["evil"])}
        case "curse":
            return {"type": "curse", "by": flat["by"], "evil": bool(flat["evil"])}
        case "attack":
            return _terrisi_attack(flat)
    return None


def _terrisi_attack(flat: Row) -> Row:
    landings, wounds = [], []
    for shot in range(flat["shots"]):
        target, where = flat[f"shot {shot}"], flat.get(f"hit {shot}")
        landing = {"target": target, "bonus": flat["bonus"], "succeeded": where is not None}
        if where:
            lost = flat[f"lost {shot}"]
            landing |= {"where": where, "instead": lost}
            wounds += [_wound(target, lost, lost, where)] if lost else []
        landings.append(landing | {"waits": where == ""})
    # A ruling finds a hit that waits by comparing it with those on its target's sheet.
    waits = any(landing["waits"] for landing in landings)
    return {
        "type": "attack",
        "by": flat["by"],
        "source": flat["source"],
        "use": abilities_v2.blow(flat) if waits else _attack(flat, damage(flat["damage"], "chest")),
        "landings": landings,
        "applied": [*wounds, *_effects_applied(flat)],
    }


def _attack(flat: Row, harm: Row) -> Row:
    works: Row = next(iter(_each_decoded(flat, "works").values()), {})
    results = [harm, *_effects(works, "through")]
    cause = works.get("cause", "")
    return {"cause": cause, "user": flat["by"], "results": results, "is_attack": True}


def _cast(flat: Row, by: str, usual_place: str = "") -> Row:
    """What is not an attack did the same to all its targets."""
    if not (targets := _each_decoded(flat, "works")):
        return {}
    works, done = next(iter(targets.values())), _each_decoded(flat, "did")
    amount, where, halved = works.get("amount", 0), works.get("where", ""), works.get("halved")

    def result(size: int) -> Row:
        return healing(size, where) if amount > 0 else damage(size, where or usual_place)

    final = result(max(1, abs(amount) // 2) if halved else abs(amount))
    shifts = [
        {"step": {"who": key, "result": final}, "moved": did["moved"], "where": did["where"]}
        for key, did in done.items()
        if amount
    ]
    results = [*([result(abs(amount))] if amount else []), *_effects(works)]
    return {
        "use": {"cause": works["cause"], "user": by, "results": results},
        "landings": [
            sparse({"target": key, "succeeded": key in done, "halved": halved}) for key in targets
        ],
        "applied": [*shifts, *_effects_applied(flat)],
    }


def _wound(who: str, dealt: int, lost: int, where: str = "") -> Row:
    return {"step": {"who": who, "result": damage(dealt, where)}, "moved": -lost, "where": where}


def _effects(works: Row, when: str = "") -> list[Row]:
    return abilities_v2.effects(_ended(works), _given(works), when)


def _effects_applied(flat: Row) -> list[Row]:
    applied, targets = [], _each_decoded(flat, "works")
    for who, did in _each_decoded(flat, "did").items():
        works, before = targets[who], things_v2.effects(did["before"])
        for ref in _ended(works):
            had = {ref["key"]: before[ref["key"]]} if before.get(ref["key"]) else {}
            [cure] = abilities_v2.effects([ref], None)
            applied.append({"step": {"who": who, "result": cure}, "before": had})
        if (given := _given(works)) and (key := given["key"]) in before:
            # A halved length was not kept. Any length tells a ruling that it is not the usual one.
            inflict = sparse({"type": "inflict", "effect": given, "amount": int(works["halved"])})
            had = {key: None if key in works["lifts"] else before[key]}
            applied.append({"step": {"who": who, "result": inflict}, "before": had})
    return applied


def _ended(works: Row) -> list[Row]:
    """Only their keys were kept. A card takes their names from the sheet."""
    keys = dict.fromkeys(works.get("lifts", ()))
    return [{"name": key[:NAME_LENGTH], "key": key} for key in keys]


def _given(works: Row) -> Row | None:
    return next(({"name": name, "key": key} for name, key in works.get("lays", ())), None)


def _each(flat: Row, what: str) -> Row:
    """By character."""
    prefix = f"{what} "
    return {k.removeprefix(prefix): value for k, value in flat.items() if k.startswith(prefix)}


def _each_decoded(flat: Row, what: str) -> Row:
    return {key: json.loads(text) for key, text in _each(flat, what).items()}


def _first_roller(report: Row) -> str:
    rolls = (part for part in report.get("parts", ()) if part["type"] == "roll")
    return next((roll.get("character", "") for roll in rolls), "")
