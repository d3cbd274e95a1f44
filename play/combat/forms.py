from collections.abc import Sequence
from typing import Any

from django import forms
from django.http import HttpRequest
from msgspec import structs

from campaigns.game import CREATURE, GAMES
from campaigns.viewer import Viewer
from characters import catalogue
from characters.creation_forms import number_field
from characters.forms import CharactersField, KeyField
from characters.models import Character
from characters.secrecy import sheet_seen
from common.forms import Chips, Form, MergingForm, posted
from play.combat.combatants import CONDITIONS_LENGTH, Reinforcements, able_to_join
from play.combat.fights import NAME_LENGTH
from play.combat.lineup import Lineup
from rules.ticking import ticking as still_ticking
from rules.turns import MAX_COMBATANTS, Combatant
from rules.words import listed

SIDES = {"foes": "The foes", "party": "The party"}
CHOOSE = {"required": "Choose one."}
HIDDEN = "Hidden from the players"


def name_field(*, required: bool) -> forms.CharField:
    return forms.CharField(
        max_length=NAME_LENGTH,
        required=required,
        help_text="For your own list. Players see it only if you write it in a page or a link.",
        widget=forms.TextInput({"autofocus": required}),
    )


class ReinforcementsForm(Form):
    folded = ("side",)

    def __init__(self, request: HttpRequest, viewer: Viewer, lineup: Lineup | None = None) -> None:
        super().__init__(posted(request), initial={"creature": request.GET.get("creature", "")})
        creatures = catalogue.shelves(viewer, CREATURE)[CREATURE]
        names = {key: creature.name for key, creature in creatures.items()}
        self.fields["creature"] = KeyField(choices={"": "None"} | names, required=False)
        self.fields["number"] = number_field("How many", MAX_COMBATANTS, 1, initial=1)
        if others := able_to_join(viewer, lineup):
            self.fields["others"] = CharactersField(others, label="Characters", required=False)
        self.fields["hidden"] = forms.BooleanField(label=HIDDEN, required=False)
        self.fields["side"] = forms.ChoiceField(
            label="On the side of", choices=SIDES, initial="foes", required=False, widget=Chips()
        )

    def joining(self) -> Reinforcements:
        """A field that is left empty has its default."""
        return Reinforcements(**{k: v for k, v in self.cleaned_data.items() if v and k != "name"})


class CombatantForm(MergingForm):
    conditions = forms.CharField(
        max_length=CONDITIONS_LENGTH, required=False, help_text="Words alone, until the fight ends."
    )

    def __init__(self, viewer: Viewer, sheet: Any, combatant: Combatant, data: Any) -> None:
        game, house = GAMES[viewer.campaign.game], viewer.campaign.house
        sheet = sheet_seen(viewer, sheet)
        usual, actions = game.declared(house, sheet, combatant.action), game.actions(house, sheet)
        super().__init__(data, initial=structs.asdict(combatant) | {"action": usual})
        self.fields["action"] = KeyField(label="Declared action", choices=actions, required=False)
        self.order_fields(["action"])
        if viewer.is_rm:
            self.fields["side"] = forms.ChoiceField(label="On the side of", choices=SIDES)
            self.fields["hidden"] = forms.BooleanField(label=HIDDEN, required=False)


class EndingForm(Form):
    """Asks what becomes of pending blows and of effects that have rounds left.

    An answer that would hurt a player's character is not chosen to begin with.
    """

    # Tells this form, sent with nothing chosen, from the button that led to it.
    asked = forms.BooleanField(initial=True, widget=forms.HiddenInput)

    def __init__(
        self, reeling: Sequence[Character], ticking: Sequence[Character], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        hurt = [c for c in ticking if any(each.effect.damage for each in still_ticking(c.sheet))]
        if reeling:
            self.fields["blows"] = forms.ChoiceField(
                label=f"A blow that could fell {listed(c.name for c in reeling)} waits for you",
                choices={"land": "Let it land", "drop": "Drop it"},
                initial=None if _has_a_player(reeling) else "land",
                error_messages=CHOOSE,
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
                initial=None if _has_a_player(hurt) else "run",
                error_messages=CHOOSE,
                widget=Chips(),
            )


def _has_a_player(characters: Sequence[Character]) -> bool:
    return any(each.is_with_party for each in characters)
