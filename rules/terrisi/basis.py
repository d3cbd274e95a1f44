"""The facts stored with a Terrisi roll so that it can be overruled."""

from msgspec import convert

from rules.abilities.plan import Landing
from rules.abilities.settling import Landed
from rules.abilities.using import Saves
from rules.report import Report


class Check(Landed):
    by: str


class Casting(Check):
    pass


class FateRoll(Check):
    evil: bool  # Before the roll.


class Curse(Check):
    evil: bool


class Attack(Check):
    """Each shot has a landing. One that waits for the GM has no location yet."""

    source: str  # As for a `Blow`.

    def shots_at(self, target: str) -> dict[int, Landing]:
        """By their places. Without a target, all of them."""
        return {n: shot for n, shot in enumerate(self.landings) if target in ("", shot.target)}

    @property
    def hits(self) -> int:
        return sum(shot.succeeded for shot in self.landings)


def basis_of(report: Report) -> Check | Saves | None:
    kinds = Check | Casting | FateRoll | Curse | Attack | Saves | None
    basis: Check | Saves | None = convert(report.basis, kinds)
    return basis
