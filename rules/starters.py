"""Reading a game's `starter.toml`, in which things refer to one another by name."""

from importlib.resources import files
from itertools import product

from msgspec import convert, toml

from rules.things import Thing, pointers


def load(package: str, **kinds: type[Thing]) -> tuple[Thing, ...]:
    """Everything in the file. `kinds` gives the class of each of its tables."""
    data = toml.decode(files(package).joinpath("starter.toml").read_bytes())
    if unknown := data.keys() - kinds.keys():
        raise ValueError(f"The starter set of {package} has unknown tables: {unknown}")
    for table, kind in kinds.items():
        for row, pointer in product(data[table], pointers(kind)):
            if isinstance(names := row.get(pointer.field), str):
                row[pointer.field] = {"name": names}
            elif names:
                row[pointer.field] = [{"name": name} for name in names]
    return tuple(convert(row, kind) for table, kind in kinds.items() for row in data[table])
