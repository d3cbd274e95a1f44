"""Version 2's Talislanta races and archetypes, whose skills had fixed levels.

Whatever is given here must have been through `things_v2`.
"""

from typing import Any

Row = dict[str, Any]


def item(game: str, row: Row) -> Row:
    if game != "talislanta" or row["kind"] not in ("race", "archetype"):
        return row
    data = dict(row["data"])
    if row["kind"] == "race":
        ranks = [{"skill": ref, "level": 0} for ref in data.get("skills", ())]
    else:
        by_key: dict[str, Row] = {}
        for field, level in (("strong", 4), ("fair", 2)):
            for ref in data.pop(field, ()):
                by_key.setdefault(ref["key"], {"skill": ref, "level": level})
        ranks = list(by_key.values())
    return row | {"data": data | {"skills": ranks}}
