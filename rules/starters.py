"""Reading a game's `starter.toml`, which is written as `rules.written` describes."""

from importlib import import_module
from importlib.resources import files

from msgspec import toml

from rules import written
from rules.counters import Counter
from rules.formulas import Names
from rules.resistances import DamageKind
from rules.things import Ref, Thing

SHARED: dict[str, type[Thing]] = {"Counter": Counter, "DamageKind": DamageKind}


def load(package: str) -> tuple[Thing, ...]:
    """A new campaign's catalogue. Each table is named after its things' class."""
    items = import_module(f"{package}.items")
    tables = toml.decode(files(package).joinpath("starter.toml").read_bytes())
    names: Names = {
        "attributes": getattr(items, "FORMULA_NAMES", ()),
        "skills": [Ref(name=row["name"]) for row in tables.get("SkillKind", ())],
        "counters": [Ref(name=row["name"]) for row in tables.get("Counter", ())],
    }
    return tuple(
        written.read(row, SHARED.get(table) or getattr(items, table), names)
        for table, rows in tables.items()
        for row in rows
    )
