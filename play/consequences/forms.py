"""Forms for damage and healing by hand, and for the results of a called roll."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.utils.functional import cached_property

from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import CharactersField, CrowdPicker, KeyField
from characters.models import Character
from common.forms import Chips, Form
from play.abilities import tactics_of
from play.access import present
from play.consequences.commands import ApplyHarm
from play.consequences.harm import EVERYWHERE, Harm, hazard_type
from play.effects import can_bear_effects
from rules import formulas
from rules.effects import EFFECT
from rules.formulas import Amount
from rules.refusal import Refusal
from rules.resistances import DAMAGE_KIND

HEAL, HEAL_ALL, EFFECT_ALONE = "heal", "heal all", "effect"


class DiceField(forms.CharField):
    """A number or dice, as an amount. Nothing typed is 0."""

    def __init__(self, label: str, **kwargs: Any) -> None:
        attrs = {"placeholder": "5, or 2d6", "autocomplete": "off", "class": "short"}
        super().__init__(label=label, widget=forms.TextInput(attrs), **kwargs)

    def clean(self, value: Any) -> Amount:
        if not (typed := super().clean(value)):
            return 0
        try:
            amount = formulas.read(typed, {}, of_ability=False)
        except Refusal as mistake:
            raise forms.ValidationError(f"Give a number or dice. {mistake}") from None
        if not (amount := formulas.filled(amount, None, 1)):
            raise forms.ValidationError("Give 1 or more.")
        return amount


class HarmFields(Form):
    """The fields that say more of the damage, and the effect."""

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.viewer, shelves = viewer, catalogue.shelves(viewer, DAMAGE_KIND, EFFECT)
        if kinds := shelves[DAMAGE_KIND]:
            self.fields["kind"] = _optional("Kind of damage", kinds)
        self.fields["armoured"] = forms.BooleanField(label="Protection counts", required=False)
        if effects := shelves[EFFECT]:
            self.fields["effect"] = _optional("Effect", effects)

    @property
    def places(self) -> Mapping[str, str]:
        return tactics_of(self.viewer).arts.body.places or hazard_type(self.viewer).PLACES

    def harm(self, **given: Any) -> Harm:
        data = self.cleaned_data
        typed = {name: data[name] for name in Harm.__struct_fields__ if name in data}
        return Harm(**typed | given)


class HarmForm(HarmFields):
    """The `verb` is the button that was pressed. With a `character`, `who` is anyone else."""

    fold_label = "Others too, kind and protection"

    def __init__(
        self, viewer: Viewer, verb: str, character: Character | None = None, **kwargs: Any
    ) -> None:
        super().__init__(viewer, **kwargs)
        self.verb, self.character = verb, character
        self.fields["amount"] = DiceField("How much", required=verb not in (HEAL_ALL, EFFECT_ALONE))
        self.fields["amount"].widget.attrs["autofocus"] = True
        if places := self.places:
            self.fields["where"] = forms.ChoiceField(
                choices=places,
                initial=hazard_type(viewer).USUAL_PLACE,
                required=False,
                widget=Chips(),
            )
        if character is None:
            self.fields["who"] = CharactersField(can_bear_effects(present(viewer)), label="Who")
        else:
            self.fields.pop("effect", None)
            self.folded = ("who", "kind", "armoured")
            others = CharactersField((), label="And also", required=False, widget=CrowdPicker())
            others.choices = lambda: self._others  # Lazy, since most wounds are for one.
            self.fields["who"] = others
        self.order_fields(["amount", "who", "where", "kind", "effect", "armoured"])

    @cached_property
    def _others(self) -> dict[str, str]:
        living = can_bear_effects(present(self.viewer))
        return {each.key: each.name for each in living if each != self.character}

    def clean(self) -> dict[str, Any]:
        if self.verb == EFFECT_ALONE and not self.cleaned_data.get("effect"):
            self.add_error("effect" if "effect" in self.fields else None, "Choose an effect.")
        return self.cleaned_data

    def command(self, roll: str = "") -> ApplyHarm:
        amount: Amount = self.cleaned_data["amount"]
        does: dict[str, dict[str, Any]] = {
            HEAL: {"healing": amount},
            HEAL_ALL: {"healing": amount or formulas.MAX_AMOUNT, "where": EVERYWHERE},
            EFFECT_ALONE: {},
        }
        first: Sequence[str] = [self.character.key] if self.character else []
        who = [*first, *self.cleaned_data.get("who", ())]
        return ApplyHarm(who, self.harm(**does.get(self.verb, {"damage": amount})), roll)


class ResultsForm(HarmFields):
    """What follows from a called roll. If it is left empty, nothing does."""

    prefix = "then"

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        self.fields["when"] = forms.ChoiceField(
            label="For",
            choices={"failure": "Those who fail", "success": "Those who succeed"},
            initial="failure",
            required=False,
            widget=Chips(),
        )
        self.fields["damage"] = DiceField("Damage", required=False)
        self.fields["half"] = forms.BooleanField(label="The others take half", required=False)
        self.fields["healing"] = DiceField("Healing", required=False)
        if places := self.places:
            choices = {"": "As usual", **places}
            self.fields["where"] = forms.ChoiceField(choices=choices, required=False)
        self.order_fields(["when", "damage", "kind", "half", "armoured", "effect", "healing"])

    @property
    def is_wanted(self) -> bool:
        return any(
            self[name].data for name in ("damage", "healing", "effect") if name in self.fields
        )

    @property
    def when(self) -> Any:
        return self.cleaned_data["when"] or "failure"


def _optional(label: str, things: Mapping[str, Any]) -> KeyField:
    choices = {"": "None", **{key: thing.name for key, thing in things.items()}}
    return KeyField(label=label, choices=choices, required=False)
