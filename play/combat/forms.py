from collections.abc import Sequence
from typing import Any

from django import forms

from campaigns.game import CREATURE
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import CharactersField, KeyField, PickField
from characters.models import Character
from common.forms import Chips, Form, MergingForm
from play.access import keys_of
from play.combat.combatants import CONDITIONS_LENGTH, Reinforcements, able_to_join
from play.combat.fights import NAME_LENGTH
from play.combat.lineup import Lineup
from rules.ticking import ticking as still_ticking
from rules.turns import MAX_COMBATANTS
from rules.words import listed

SIDES = {"foes": "The foes", "party": "The party"}


def name_field(*, required: bool) -> forms.CharField:
    return forms.CharField(
        max_length=NAME_LENGTH,
        required=required,
        help_text="For your own list. Players see it only if you write it in a page or a link.",
        widget=forms.TextInput({"autofocus": required}),
    )


class ReinforcementsForm(Form):
    folded = ("side",)

    def __init__(self, viewer: Viewer, lineup: Lineup | None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        creatures = catalogue.shelves(viewer, CREATURE)[CREATURE]
        self.fields["creature"] = PickField(creatures, blank="None", required=False)
        self.fields["number"] = forms.IntegerField(
            label="How many", min_value=1, max_value=MAX_COMBATANTS, initial=1, required=False
        )
        if others := able_to_join(viewer, lineup):
            self.fields["others"] = CharactersField(others, label="Characters", required=False)
        self.fields["hidden"] = forms.BooleanField(label="Hidden from the players", required=False)
        self.fields["side"] = forms.ChoiceField(
            label="On the side of", choices=SIDES, initial="foes", required=False, widget=Chips()
        )

    def joining(self) -> Reinforcements:
        data = self.cleaned_data
        return Reinforcements(
            data["creature"].key if data["creature"] else "",
            data["number"] or 1,
            keys_of(data.get("others", ())),
            data["side"] or "foes",
            data["hidden"],
        )


class CombatantForm(MergingForm):
    conditions = forms.CharField(
        max_length=CONDITIONS_LENGTH, required=False, help_text="Words alone, until the fight ends."
    )

    def __init__(self, actions: dict[str, str], *, is_rm: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.fields["action"] = KeyField(label="Declared action", choices=actions, required=False)
        self.order_fields(["action"])
        if is_rm:
            self.fields["side"] = forms.ChoiceField(label="On the side of", choices=SIDES)
            self.fields["hidden"] = forms.BooleanField(
                label="Hidden from the players", required=False
            )


class EndingForm(Form):
    """Asks what becomes of pending blows and of effects that have rounds left."""

    def __init__(
        self, reeling: Sequence[Character], ticking: Sequence[Character], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        if reeling:
            self.fields["blows"] = forms.ChoiceField(
                label=f"A blow that could fell {listed(c.name for c in reeling)} waits for you",
                choices={"land": "Let it land", "drop": "Drop it"},
                initial="land",
                widget=Chips(),
            )
        if ticking:
            self.fields["effects"] = forms.ChoiceField(
                label=f"Effects on {listed(c.name for c in ticking)} have rounds left",
                choices={"run": "Run them out", "end": "End them now"},
                help_text=" ".join(
                    f"{c.name}: {each.effect.name}, {each.effect.terms}, for {each.left(0)}."
                    for c in ticking
                    for each in still_ticking(c.sheet)
                ),
                initial="run",
                widget=Chips(),
            )
