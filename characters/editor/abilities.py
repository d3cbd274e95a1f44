"""The forms of abilities, their results and costs, and of those who have a routine."""

from collections.abc import Iterator
from typing import Any, ClassVar

from django import forms
from django.utils.text import capfirst

from campaigns.game import HAZARD
from characters.editor.fields import GONE, Steps
from characters.editor.forms import UNNAMED, PartForm
from characters.editor.values import ON, joined
from common.record_forms import OptionField
from rules.abilities.model import Ability, Cost, Targets
from rules.abilities.results import Result, When, occasions_for
from rules.counters import SEEN_BY, Charges, Counter
from rules.creatures import Creature, Rank
from rules.effects import EFFECT
from rules.fields import FieldError
from rules.sheets import MAX_ACTIONS, SHELVES, UNARMED, Nature

RESULTS = {
    "damage": "Damage",
    "healing": "Healing",
    "inflict": "Give an effect",
    "cure": "End effects",
    "ward": "Protection",
    "count": "Move a counter",
    "words": "Words",
}
PAYMENTS = {
    "nothing": "Nothing",
    "consumed": "It is used up",
    "ammunition": "Ammunition",
    "uses": "So many uses or charges",
    "points": "Points of a counter",
    "several": "Several of these",
}


def step_for(row: str) -> str:
    """How a routine names a new ability, whose key follows its name until it is saved."""
    return joined("row", row)


class AbilityForm(PartForm):
    OF = Ability
    title, result_types = "New ability", RESULTS
    FIRST = ("name", "description", "quantity", "price", "coin", "school", "roll")
    LAST = ("save", "results", "targets", "cost", "counter")

    def prepare(self) -> None:
        hazards = self.scope.game.kind(HAZARD)
        self.has_user = not (hazards and hazards.record is self.record_type)
        if not self.has_user:
            self.exclude |= {"targets", "cost", "counter"}
        if self.sitting.is_drafting:
            self._follow_choices()
        self.set("rolled", self.typed("roll"))

    def _follow_choices(self) -> None:
        """In a save it is the target who rolls, so success and failure change places."""
        was, now = self.typed("rolled"), self.typed("roll")
        if was and was != now and "save" in (was, now):
            swapped = {"success": "failure", "failure": "success"}
            for row in self.typed("results").split():
                when = f"results-{row}-when"
                self.set(when, swapped.get(self.typed(when), self.typed(when)))
        assert issubclass(self.record_type, Ability)
        typed = {name: self.typed(name) for name in self.record_type.__struct_fields__}
        for name, value in self.record_type.suiting(typed, is_new=False).items():
            self.set(name, value)

    def adapt(self) -> None:
        if "save" in self.parts:
            self.parts["save"].title = "The check that each target makes"

    def matters(self, name: str) -> bool:
        is_used = self.holds({"results": True, "roll": ("attack", "casting", "save")})
        if name == "save":
            return self.typed("roll") == "save"
        if name == "counter":
            return self.typed("cost-by") in ("uses", "several")
        return is_used if name == "targets" else super().matters(name)

    def is_rare(self, name: str) -> bool:
        """Plain gear, such as rope, is never used."""
        if name in ("cost", "counter", "roll"):
            return not self.holds({"results": True, "roll": ("attack", "casting", "save")}) and (
                self.typed("cost-by") in ("nothing", "consumed")
            )
        return super().is_rare(name)

    def is_set(self, name: str) -> bool:
        return name != "cost" and super().is_set(name)

    def bookkeeping(self) -> list[str]:
        return [*super().bookkeeping(), "rolled"]

    @property
    def summary(self) -> str:
        if self.record is None:
            return ""
        return str(self.record.summary(self.scope.shelves[EFFECT]))

    @property
    def is_open(self) -> bool:
        """A creature's abilities are folded, but for a new one or one with a mistake."""
        return not self.typed("key") or any(each.errors for each in self.within())


class TargetsForm(PartForm):
    OF = Targets
    FIRST = ("who", "shape", "size")

    def adapt(self) -> None:
        if self.typed("shape"):
            self.fields["number"].label = "How many it usually catches"


class ResultForm(PartForm):
    OF = Result
    FIRST = ("effect", "effects", "counter", "amount", "kind", "text", "when", "to")
    parent: AbilityForm

    def prepare(self) -> None:
        self.title = RESULTS[self.typed("type")]
        if not self.parent.has_user:
            self.exclude.add("to")

    def adapt(self) -> None:
        ability = self.parent.record_type
        assert issubclass(ability, Ability)
        self.fields["when"] = OptionField(label="When", options=self._occasions())
        if "where" in self.fields:
            usual = ability.PLACES.get(ability.USUAL_PLACE)
            places = {"": f"As usual ({usual})" if usual else "As usual", **ability.PLACES}
            self.fields["where"] = OptionField(label="Where", options=places)
        if effect := self.scope.shelves[EFFECT].get(self.typed("effect")):
            length = self.fields["amount"]
            length.label, length.help_text = f"For how many {effect.lasting(1).lasts}", ""
            length.widget.attrs["placeholder"] = capfirst(effect.duration)
        if "half" in self.fields and self.parent.typed("roll") == "save":
            passes = self.typed("when") != "success"
            self.fields["half"].label = f"Half as much if they {'succeed' if passes else 'fail'}"

    def _occasions(self) -> dict[When, str]:
        roll, chosen = self.parent.typed("roll"), self.typed("when")
        occasions = occasions_for(roll)
        if roll == "none":  # It cannot fail.
            unused = {"failure", "always"} - {chosen}
            occasions = {when: label for when, label in occasions.items() if when not in unused}
        return occasions

    def matters(self, name: str) -> bool:
        has_places = getattr(self.parent.record_type, "PLACES", None)
        return bool(has_places) if name == "where" else super().matters(name)


class CostForm(PartForm):
    """One choice, `by`, says which of the ways to pay are meant."""

    OF = Cost
    FIRST = ("by", "ammunition", "counter", "points", "charges", "consumed")
    PAID_BY = {
        "ammunition": "ammunition",
        "counter": "points",
        "points": "points",
        "charges": "uses",
        "consumed": "uses",
    }
    parent: AbilityForm

    def prepare(self) -> None:
        if self.typed("by") not in PAYMENTS:
            self.set("by", self._described())
            if self.typed("by") == "consumed":  # The tick means "by its last charge".
                self.set("consumed", "")
        if (by := self.typed("by")) != "several":
            self.parent.set("counter-kept", ON * (by == "uses"))

    def _described(self) -> str:
        has_uses = self.parent.typed("counter-kept")
        found = {
            "uses": has_uses,
            "consumed": self.typed("consumed") and not has_uses,
            "ammunition": self.typed("ammunition"),
            "points": self.typed("counter"),
        }
        first, *others = [by for by, is_paid in found.items() if is_paid] or ["nothing"]
        return "several" if others else first

    def adapt(self) -> None:
        self.fields["by"] = OptionField(label="Each use costs", options=PAYMENTS)
        by = self.typed("by")
        self.fields["ammunition"].required = by == "ammunition"
        self.fields["counter"].required = by == "points"
        if by == "uses":
            self.fields["consumed"].label = "It is gone with its last use"
            self.fields["charges"].help_text = ""

    def matters(self, name: str) -> bool:
        return name == "by" or self.typed("by") in ("several", self.PAID_BY[name])

    def build(self, found: dict[str, Any]) -> Any:
        unpaid = {name: None for name in ("ammunition", "counter") if not self.matters(name)}
        consumed = found["consumed"] if self.matters("consumed") else self.typed("by") == "consumed"
        return super().build(found | unpaid | {"consumed": consumed})


class CounterForm(PartForm):
    OF: ClassVar[type | None] = Counter

    def adapt(self) -> None:
        if not self.scope.viewer.is_rm:
            shown = {who: label for who, label in SEEN_BY.items() if who != "rm"}
            self.fields["seen_by"] = OptionField(label="Seen by", options=shown)


class ChargesForm(CounterForm):
    """A thing has them only while `kept` is ticked, or while its cost says so."""

    OF = Charges
    FIRST = ("kept", "most", "refills", "value")
    title = "Uses or charges"

    def adapt(self) -> None:
        super().adapt()
        self.fields["kept"] = forms.BooleanField(label="It has uses or charges", required=False)
        self.fields["most"].label = "How many"
        left = self.fields["value"]
        left.label, left.required = "Left now", False
        left.widget.attrs["placeholder"] = "All"

    def matters(self, name: str) -> bool:
        if name == "kept":
            return bool(self.parent and self.parent.typed("cost-by") != "uses")
        return bool(self.typed("kept")) and super().matters(name)

    def is_rare(self, name: str) -> bool:
        return name not in self.FIRST

    def build(self, found: dict[str, Any]) -> Any:
        return super().build(found | {"value": found["most"]} if found["value"] is None else found)


class RankForm(PartForm):
    OF = Rank
    title = "Skill"


class RoutineForm(PartForm):
    """Its routine is picked from what its sheet offers."""

    OF: ClassVar[type | None] = Nature

    def adapt(self) -> None:
        if "routine" not in self.fields:
            return
        self._steps = {value: (action, name) for value, action, name in self.offers()}
        widget = self.fields["routine"].widget
        assert isinstance(widget, Steps)
        widget.choices = [("", "Its strongest"), *((v, n) for v, (_, n) in self._steps.items())]
        actions = self.typed("actions")
        widget.number = int(actions) if actions in map(str, range(1, MAX_ACTIONS + 1)) else 1

    def offers(self) -> Iterator[tuple[str, str, str]]:
        """Each choice's value, the action that it stands for, and its name."""
        yield from ((action, action, a.name) for action, a in self.scope.sheet.offered.items())

    def build(self, found: dict[str, Any]) -> Any:
        """A step whose ability has been removed is left blank."""
        if "routine" in found:
            actions = {action: action for action, _ in self._steps.values()}
            actions |= {value: action for value, (action, _) in self._steps.items()}
            stored = getattr(self.scope.stored, "routine", ())
            steps = found["routine"][:MAX_ACTIONS]
            if not (self.sitting.on_a_page or {"", *actions, *stored}.issuperset(steps)):
                raise FieldError(str(GONE), "routine")
            kept = self.fields["routine"].to_python([actions.get(step, "") for step in steps])
            found = found | {"routine": tuple(kept or ())}
        return super().build(found)


class CreatureForm(RoutineForm):
    OF = Creature
    LAST = (
        *("abilities", "powers", "spells", "actions", "routine", "skills", "resistances"),
        *("effects", "traits"),
    )

    def offers(self) -> Iterator[tuple[str, str, str]]:
        for row in self.lists["abilities"].forms:
            action = f"ability:{row.given['key']}"
            value = action if row.typed("key") else step_for(str(row.prefix))
            yield value, action, row.typed("name") or UNNAMED
        for slot in self.slots.values():
            if slot.pointer and (kind := slot.pointer.kinds[0]) in ("power", "spell"):
                known, keys = self.scope.refs(slot.pointer), self.data.getlist(SHELVES[kind])
                yield from (
                    (f"{kind}:{k}", f"{kind}:{k}", known[k].name) for k in keys if k in known
                )
        if UNARMED in getattr(self.scope.stored, "routine", ()):
            yield UNARMED, UNARMED, "Unarmed"
