"""The facts stored with a Terrisi roll so that it can be overruled."""

from msgspec import Struct, convert

from rules.basis import Basis
from rules.report import Report
from rules.terrisi.items import Location
from rules.terrisi.sheet import Blow


class Check(Basis):
    by: str


class Casting(Check):
    pass


class FateRoll(Check):
    evil: bool  # Before the roll.


class Curse(Check):
    evil: bool


class Shot(Struct, omit_defaults=True):
    target: str
    hit: bool
    location: Location | None = None  # A hit has none while it waits for the GM.
    lost: int = 0


class Attack(Check):
    blow: Blow
    shots: list[Shot]

    @property
    def hits(self) -> list[Shot]:
        return [shot for shot in self.shots if shot.hit]

    @property
    def hurt(self) -> set[str]:
        """The targets on whom what the weapon lays has landed, unless it waits with the blow."""
        return {shot.target for shot in self.hits if shot.lost or not shot.location}

    def shots_at(self, target: str) -> list[Shot]:
        """Without a target, all of them."""
        return [shot for shot in self.shots if target in ("", shot.target)]


def basis_of(report: Report) -> Check | None:
    basis: Check | None = convert(report.basis, Check | Casting | FateRoll | Curse | Attack | None)
    return basis
