"""The facts stored with a Talislanta roll so that it can be overruled."""

from msgspec import convert

from rules.abilities.settling import Landed
from rules.abilities.using import Saves
from rules.report import Report


class Check(Landed):
    by: str
    row: str  # The name of its `Result` on the Action Table.
    action: int = 0  # Its number in the turn, if succeeding earns a further one.
    tiring_since: int | None = None  # For a casting: that of the `Tiring` that it counts in.


class Attack(Check, kw_only=True):
    """It is rolled apart against each target, and its own `row` is the best of those."""

    at_once: bool  # If not, damage is suggested to the GM.
    rows: dict[str, str] = {}  # By target.


def basis_of(report: Report) -> Check | Saves | None:
    basis: Check | Saves | None = convert(report.basis, Check | Attack | Saves | None)
    return basis
