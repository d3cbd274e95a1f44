"""The facts stored with a Talishar roll so that it can be overruled."""

from msgspec import Struct, convert

from rules.abilities.settling import Landed
from rules.abilities.using import Saves
from rules.report import Report
from rules.talishar.sheet import Course


class Roller(Struct):
    key: str
    track: str
    xp: int = 0  # What passing earns.
    name: str = ""


class Check(Landed):
    rollers: list[Roller]  # Two if opposed. The report's tone is the first roller's.
    swing: int = 0  # How many more levels of the attribute a pass leaves than a failure.
    course: Course | None = None  # The training course that this check ends.
    had: int = 0  # The XP that the course's subject had before.


class Attack(Landed):
    by: str
    track: str
    earns: int


def basis_of(report: Report) -> Check | Attack | Saves | None:
    basis: Check | Attack | Saves | None = convert(report.basis, Check | Attack | Saves | None)
    return basis
