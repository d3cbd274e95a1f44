"""Each kind of content that a pack can hold. To add one, subclass `Kind` and list it here."""

from typing import Any

from campaigns.viewer import Viewer
from transfer.packs.kinds.base import Files, Kind
from transfer.packs.kinds.calendar import Calendars
from transfer.packs.kinds.counters import Counters
from transfer.packs.kinds.fights import Fights
from transfer.packs.kinds.npcs import Npcs
from transfer.packs.kinds.pages import Pages
from transfer.packs.kinds.pictures import Pictures
from transfer.packs.kinds.properties import Properties
from transfer.packs.kinds.rules import HouseRules, WrittenHouseRules
from transfer.packs.kinds.scenes import Scenes
from transfer.packs.kinds.shops import Shops
from transfer.packs.kinds.things import Things

# In the order of writing. Those that log entries of their own come before any that leave it to
# the import's entry, and a row comes after those that it has a foreign key to.
KINDS: tuple[type[Kind[Any]], ...] = (
    Pictures,
    Pages,
    Things,
    HouseRules,
    WrittenHouseRules,
    Calendars,
    Properties,
    Npcs,
    Scenes,
    Fights,
    Shops,
    Counters,
)


def of(rm: Viewer, files: Files | None = None) -> dict[str, Kind[Any]]:
    files = files or Files()
    return {kind.slug: kind(rm, files) for kind in KINDS}
