"""For a game in which a roll that succeeds may earn another action in the same turn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from rules.basis import Basis
from rules.report import Report


class Reversal(NamedTuple):
    """A ruling's change to whether a turn went on after its action of this `number`."""

    who: str
    number: int
    goes_on: bool


@dataclass(frozen=True, kw_only=True)
class FurtherActions:
    # By house rules, sheet and actions taken: what the next one's roll loses.
    penalty: Callable[[Any, Any, int], int]
    is_earned: Callable[[Basis | None], bool]
    reversal: Callable[[Report, str], Reversal | None]  # Given a ruling on that report.
