"""Reading a game's `starter.toml`, in which things refer to one another by name."""

from importlib import import_module
from importlib.resources import files
from itertools import product

from msgspec import convert, toml

from rules.things import Thing, pointers


def load(package: str) -> tuple[Thing, ...]:
    """A new campaign's catalogue. Each table is named after a class in the package's `items`."""
    items, things = import_module(f"{package}.items"), list[Thing]()
    for table, rows in toml.decode(files(package).joinpath("starter.toml").read_bytes()).items():
        kind = getattr(items, table)
        for row, pointer in product(rows, pointers(kind)):
            if isinstance(names := row.get(pointer.field), str):
                row[pointer.field] = {"name": names}
            elif names:
                row[pointer.field] = [{"name": name} for name in names]
        things += (convert(row, kind) for row in rows)
    return tuple(things)
