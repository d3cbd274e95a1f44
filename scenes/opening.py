"""How a scene was when it was first put on the table, which is what resetting it returns to."""

from msgspec import Struct

from campaigns.log.events import Key
from scenes.fog import Masks
from scenes.lines import Line, Pixel


class Place(Struct, frozen=True):
    x: Pixel
    y: Pixel
    hidden: bool = False
    removed: bool = False


class Opening(Struct, frozen=True):
    """The defaults are for a scene whose opening was not recorded: it is all under fog."""

    masks: Masks = {}
    drawing: list[Line] | None = None  # None leaves the lines as they are.
    places: dict[Key, Place] = {}  # By token. Those of fights and of the party are not among them.
