"""Damage, healing and an effect as the RM types them, for a called roll or by hand."""

from typing import Any, Literal

from campaigns.commands import Key
from campaigns.game import HAZARD
from campaigns.refusals import Invalid, find_in
from campaigns.viewer import Viewer
from characters import catalogue
from rules.abilities.model import Ability
from rules.abilities.results import AnyResult, Damage, Healing, Inflict
from rules.effects import EFFECT
from rules.fields import Record
from rules.formulas import Amount
from rules.resistances import DAMAGE_KIND

EVERYWHERE = "everywhere"


def hazard_type(viewer: Viewer) -> type[Ability]:
    kind = catalogue.list_of(viewer.campaign, HAZARD).record
    assert issubclass(kind, Ability)
    return kind


class Harm(Record, frozen=True, kw_only=True):
    damage: Amount = 0
    kind: Key = ""  # Of the damage.
    armoured: bool = False
    half: bool = False  # The others who rolled take half of the damage.
    healing: Amount = 0
    where: Key = ""  # One of the game's places, `EVERYWHERE`, or else the usual one.
    effect: Key = ""

    def as_hazard(self, viewer: Viewer, when: Literal["success", "failure"] = "success") -> Ability:
        """A hazard that is made on the spot, and has no check of its own."""
        record, results = hazard_type(viewer), list[AnyResult]()
        kind = _named(viewer, DAMAGE_KIND, self.kind) if self.kind else None
        for where in list(record.PLACES) or [""] if self.where == EVERYWHERE else [self.where]:
            if self.damage:
                how: dict[str, Any] = {"kind": kind, "armoured": self.armoured, "half": self.half}
                results.append(Damage(when=when, amount=self.damage, where=where, **how))
            if self.healing:
                results.append(Healing(when=when, amount=self.healing, where=where))
        if self.effect:
            results.append(Inflict(when=when, effect=_named(viewer, EFFECT, self.effect)))
        if not results:
            raise Invalid("Give some damage, some healing or an effect.")
        try:
            name = f"The {viewer.campaign.system.referee}"
            return record(name=name, roll="none", results=tuple(results))
        except ValueError as error:
            raise Invalid(str(error)) from None


def _named(viewer: Viewer, kind: str, key: str) -> Any:
    return find_in(catalogue.shelves(viewer, kind)[kind], key).ref
