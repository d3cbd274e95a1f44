"""Reading a game's `starter.toml`, in which things refer to one another by name."""

from importlib.resources import files
from itertools import product
from typing import get_args

from msgspec import convert, structs, toml

from rules.things import RecordT, pointers


def load(package: str, lists: type[RecordT]) -> RecordT:
    """Each field of `lists` is a tuple of one kind of thing."""
    data = toml.decode(files(package).joinpath("starter.toml").read_bytes())
    for field in structs.fields(lists):
        for row, pointer in product(data.get(field.name, ()), pointers(get_args(field.type)[0])):
            if isinstance(names := row.get(pointer.field), str):
                row[pointer.field] = {"name": names}
            elif names:
                row[pointer.field] = [{"name": name} for name in names]
    return convert(data, lists)
