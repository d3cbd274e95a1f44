"""The facts stored with a roll so that the RM can overrule it. Each game subclasses `Basis`."""

from collections.abc import Mapping
from typing import Any, TypeVar

from msgspec import Struct, field

from rules.fields import Record

BlowT = TypeVar("BlowT")


class Impact(Record, frozen=True, kw_only=True):
    """The healing, damage and effects that a power, a potion or a hit would give its target."""

    cause: str  # Public text.
    amount: int = 0  # Healing or, below 0, damage.
    where: str = ""
    lays: tuple[tuple[str, str], ...] = ()  # The name and key of each effect to add.
    lifts: tuple[str, ...] = ()
    halved: bool = False

    def __bool__(self) -> bool:
        return bool(self.amount or self.lays or self.lifts)


class Applied(Record, frozen=True):
    """What an `Impact` really changed, so that a ruling can reverse it."""

    moved: int
    where: str
    before: dict[str, Any]  # Each changed effect's earlier state, or None if it is new.


class Basis(Struct, kw_only=True, omit_defaults=True, tag=str.lower):
    """The class's name is stored as `type`, so renaming a subclass needs a data upgrade."""

    # Both are by target, and keep their stored names.
    impacts: dict[str, Impact] = field(default_factory=dict, name="works")
    applied: dict[str, Applied] = field(default_factory=dict, name="done")


def by_target(results: Mapping[str, Mapping[str, str]]) -> dict[str, str]:
    """If there are several targets, the rulings that give one of them one of its own `results`."""
    rulings = {
        f"{result}@{key}": label for key, own in results.items() for result, label in own.items()
    }
    return rulings if len(results) > 1 else {}


def target_of(ruling: str) -> str:
    """The key of the one target whom a ruling is for, if it is not for all."""
    return ruling.partition("@")[2]


def result_of(ruling: str) -> str:
    return ruling.partition("@")[0]


def without_last(waiting: tuple[BlowT, ...], blow: BlowT) -> tuple[BlowT, ...]:
    """The blows that wait for the RM, less the newest that is like this one, if any is."""
    alike = [place for place, each in enumerate(waiting) if each == blow]
    return tuple(each for place, each in enumerate(waiting) if place not in alike[-1:])
