"""What a roll keeps so that the RM can overrule it later. Each game has its own subclasses."""

from typing import Any

from msgspec import Struct, field

from rules.fields import Record


class Impact(Record, frozen=True, kw_only=True):
    """What a power, a potion or a weapon's hit would do to its target."""

    cause: str  # In words that anyone may read.
    amount: int = 0  # Healing or, below 0, damage.
    where: str = ""
    lays: tuple[tuple[str, str], ...] = ()  # Names, with their keys.
    lifts: tuple[str, ...] = ()
    halved: bool = False

    def __bool__(self) -> bool:
        return bool(self.amount or self.lays or self.lifts)


class Applied(Record, frozen=True):
    """What they did, so that it can be taken back."""

    moved: int
    where: str
    before: dict[str, Any]  # Each effect that they touched, or None if that was not there.


class Basis(Struct, kw_only=True, omit_defaults=True, tag=str.lower):
    """It is stored with its class's name as its `type`, so a rename needs an upgrade."""

    # Both are by target, and keep their stored names.
    impacts: dict[str, Impact] = field(default_factory=dict, name="works")
    applied: dict[str, Applied] = field(default_factory=dict, name="done")
