"""What a pack is made of, whether it is in a file or on its way to another campaign."""

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Annotated, Any, ClassVar

from msgspec import Meta, Struct, json

from campaigns.log.changes import as_json
from rules.things import Ref
from transfer.shared.keys import Key

Checksum = Annotated[str, Meta(pattern=r"^([0-9a-f]{64})?\Z")]
Place = tuple[str, str]  # A list in the catalogue, and a thing's key in it.


class About(Struct, kw_only=True):
    title: Annotated[str, Meta(max_length=80, pattern=r"\S")]
    author: Annotated[str, Meta(max_length=80)] = ""
    licence: Annotated[str, Meta(max_length=200)] = ""
    version: Annotated[str, Meta(max_length=20)] = "1"


class Piece(Struct, kw_only=True):
    """One thing, page, scene or the like, as it was prepared.

    Its key is that of its row, and is what identifies it from one version of a pack to the next.
    """

    INCIDENTAL: ClassVar[tuple[str, ...]] = ()  # Fields in which a difference is no change.

    key: Key
    name: str

    @property
    def gist(self) -> dict[str, Any]:
        """What counts when two are compared or merged."""
        return {k: v for k, v in as_json(self).items() if k not in ("key", *self.INCIDENTAL)}

    @property
    def fingerprint(self) -> str:
        return checksum(json.encode(self.gist, order="sorted"))


@dataclass
class Pack:
    about: About
    game: str
    pieces: dict[str, list[Any]]  # By the slug of their kind.
    # Pictures and maps stay where they are until they are wanted. By checksum.
    files: dict[str, Callable[[], bytes]] = field(default_factory=dict)


@dataclass
class Keys:
    """What a pack's keys stand for in a campaign. Every reference in a piece goes through it."""

    rows: MutableMapping[str, str] = field(default_factory=dict)
    things: MutableMapping[Place, Ref] = field(default_factory=dict)

    def row(self, key: str) -> str:
        """Blank if the campaign has nothing for it."""
        return self.rows.get(key, "")

    def linked(self, key: str) -> str:
        """As `row`, for something that a piece only leads to, and can do without."""
        return self.row(key)

    def thing(self, lists: Iterable[str], ref: Ref) -> Ref:
        """A reference to something that is not in the pack stays as it is."""
        places = ((kind, ref.key) for kind in lists)
        return next((self.things[each] for each in places if each in self.things), ref)

    def thing_key(self, kind: str, key: str) -> str:
        return self.thing([kind], Ref(key=key, name=key)).key if key else ""


class Needs(Keys):
    """Changes no key, and notes each that it is asked for. So a kind lists its references once."""

    def __init__(self, catalogue: Mapping[Place, str]) -> None:
        """`catalogue` has the key of each thing's row."""
        super().__init__()
        self._catalogue = catalogue
        self.needed: set[str] = set()
        self.links: set[str] = set()

    def row(self, key: str) -> str:
        self.needed.add(key)
        return key

    def linked(self, key: str) -> str:
        self.links.add(key)
        return key

    def thing(self, lists: Iterable[str], ref: Ref) -> Ref:
        found = (self._catalogue.get((kind, ref.key)) for kind in lists)
        self.row(next(filter(None, found), ""))
        return ref


def checksum(content: bytes) -> str:
    return sha256(content).hexdigest()
