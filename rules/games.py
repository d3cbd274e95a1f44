"""The games that a campaign can play."""

from typing import Any

from rules.system import System
from rules.talishar.system import SYSTEM as TALISHAR

SYSTEMS: dict[str, System[Any, Any]] = {system.slug: system for system in [TALISHAR]}
