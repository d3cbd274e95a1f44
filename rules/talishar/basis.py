"""The facts stored with a Talishar roll so that it can be overruled."""

from msgspec import Struct, convert

from rules.basis import Basis
from rules.report import Report
from rules.talishar.items import AttributeName
from rules.talishar.sheet import Course, Ward


class Roller(Struct):
    key: str
    track: str
    xp: int = 0  # What passing earns.
    name: str = ""


class Check(Basis):
    rollers: list[Roller]  # Two if opposed. The report's tone is the first roller's.
    swing: int = 0  # How many more levels of the attribute a pass leaves than a failure.
    course: Course | None = None  # The training course that this check ends.
    had: int = 0  # The XP that the course's subject had before.
    wards: dict[str, Ward] = {}  # What a pass puts on each target.


class Attack(Basis):
    by: str
    track: str
    earns: int
    attribute: AttributeName
    losses: dict[str, int] = {}  # By target.
    would: dict[str, int] = {}  # After a miss, what one success would have cost each target.


def basis_of(report: Report) -> Check | Attack | None:
    basis: Check | Attack | None = convert(report.basis, Check | Attack | None)
    return basis
