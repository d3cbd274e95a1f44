"""The games that a campaign can play."""

from typing import Any

from rules.system import System
from rules.talishar.system import SYSTEM as TALISHAR
from rules.talislanta.system import SYSTEM as TALISLANTA
from rules.terrisi.system import SYSTEM as TERRISI

_ALL: list[System[Any, Any]] = [TALISHAR, TALISLANTA, TERRISI]

SYSTEMS = {system.slug: system for system in _ALL}
