"""The facts stored with a Talislanta roll so that it can be overruled."""

from msgspec import convert

from rules.basis import Basis
from rules.report import Report


class Check(Basis):
    by: str
    row: str  # The name of its `Result` on the Action Table.


class Attack(Check):
    target: str
    weapon: int  # Its damage rating.
    armour: int
    at_once: bool  # If not, damage is suggested to the GM.
    suggested: int = 0
    damage: int = 0  # What was dealt at once.
    lost: int = 0  # The hit points that this really took.


def basis_of(report: Report) -> Check | None:
    basis: Check | None = convert(report.basis, Check | Attack | None)
    return basis
