"""The facts stored with a roll so that the RM can overrule it. Each game subclasses `Basis`."""

from collections.abc import Mapping
from typing import TypeVar

from msgspec import Struct

BlowT = TypeVar("BlowT")


class Basis(Struct, kw_only=True, omit_defaults=True, tag=str.lower):
    """The class's name is stored as `type`, so renaming a subclass needs a data upgrade."""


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
