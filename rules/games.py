"""The games that a campaign can play."""

from typing import Any

from rules.system import System
from rules.talishar.system import SYSTEM as TALISHAR
from rules.talislanta.system import SYSTEM as TALISLANTA

_ALL: list[System[Any, Any]] = [TALISHAR, TALISLANTA]

SYSTEMS = {system.slug: system for system in _ALL}
