"""Base forms for what is aimed at someone: an attack, a power, a spell or an item."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from django import forms
from django.utils.html import format_html

from campaigns.commands import Command
from campaigns.viewer import Viewer
from characters.forms import KeyField, RollForm, many_picker
from characters.models import Character
from common.forms import Chips
from common.pickers import SHOWN
from play import aiming
from play.table import TableState
from rules import formulas
from rules.abilities.leanings import Leaning
from rules.abilities.model import Ability
from rules.abilities.results import Damage, Healing


class TargetsField(KeyField, forms.MultipleChoiceField):
    """Cleans to keys. With `nobody`, it can be left empty or say that the target has no sheet."""

    def __init__(self, targets: Sequence[Character], *, nobody: bool, **kwargs: Any) -> None:
        names = _names(targets, nobody=nobody)
        super().__init__(choices=names, required=not nobody, widget=many_picker(names), **kwargs)

    def clean(self, value: Any) -> list[str]:
        return [key for key in super().clean(value) if key != aiming.NOBODY]


def _names(targets: Sequence[Character], *, nobody: bool) -> dict[str, str]:
    """Names by key. “Nobody here” goes last, or first if the list's end would be cut off."""
    names = {each.key: each.name for each in targets}
    extra = {aiming.NOBODY: "Nobody here"} if nobody else {}
    return names | extra if len(names) < SHOWN else extra | names


def _target_errors(viewer: Viewer, user: Character) -> dict[str, str]:
    fighting = TableState.of(viewer.campaign).is_fighting(user)
    gone = "They have left the fight." if fighting else "They are no longer here."
    return {"required": aiming.CHOOSE, "invalid_choice": gone}


class AimForm(RollForm):
    """Picks one of a character's `actions`, such as a weapon, and one of these `targets`.

    It opens on the `usual` action. The actions in `several` may have more than one target.
    """

    template_name = "play/aim.html"
    command_type: ClassVar[type[Command]]  # It takes the character's key, and then the fields.
    action_label, needs_target = "With", True

    def __init__(
        self,
        viewer: Viewer,
        character: Character,
        actions: Mapping[str, str],
        targets: Sequence[Character],
        *,
        usual: str = "",
        several: Collection[str] = (),
        **kwargs: Any,
    ) -> None:
        super().__init__(viewer, **kwargs)
        self.character, self.actions, self.usual, self.several = character, actions, usual, several
        self.fields["action"] = KeyField(
            label=self.action_label, choices=actions, initial=self.first_action, widget=Chips
        )
        action = self["action"].value()
        self.fields["targets"] = field = TargetsField(
            targets,
            nobody=not self.needs_target,
            label="Targets" if any(each in several for each in actions) else "Target",
            initial=partial(self.first_targets, action),
            error_messages=_target_errors(viewer, character),
        )
        field.widget.input_type = "checkbox" if action in several else "radio"
        if any(map(self.sweeps, several)):
            field.help_text = _all_foes(viewer, character, hidden=not self.sweeps(action))

    def first_action(self) -> str:
        return self.usual if self.usual in self.actions else next(iter(self.actions))

    def leaning(self, action: str) -> Leaning:
        return Leaning.HARMS

    def sweeps(self, action: str) -> bool:
        """Whether it is an area that may be meant for foes."""
        ability = self.character.sheet.ability(action) if action in self.several else None
        return bool(ability and ability.targets.shape) and self.leaning(action) is not Leaning.HELPS

    def first_targets(self, action: str) -> list[str]:
        return aiming.first_targets(self.viewer, self.character, self.leaning(action))

    def first_values(self, action: str) -> dict[str, Any]:
        """By name, the other fields that start afresh whenever this action is chosen."""
        return {}

    def aims(self) -> str:
        """As JSON, how each action starts. `aiming.js` applies that when another is chosen."""
        aims = {
            action: {
                "several": action in self.several,
                "sweeps": self.sweeps(action),
                "leaning": self.leaning(action).name,
                "firstTargets": self.first_targets(action),
                "firstValues": self.first_values(action),
            }
            for action in self.actions
        }
        return json.dumps(aims)

    def command(self) -> Command:
        fields = {name: value for name, value in self.cleaned_data.items() if name != "faces"}
        return self.command_type(self.character.key, **fields)


class TargetForm(RollForm):
    """For a spell or an item, which asks for targets if the `ability` does anything to them."""

    def __init__(
        self, viewer: Viewer, character: Character, ability: Ability, **kwargs: Any
    ) -> None:
        super().__init__(viewer, **kwargs)
        self.character = character
        sheet, body = character.sheet, viewer.campaign.system.body
        if ability.touches_targets and ability.targets.who != "self":
            leans = aiming.leaning_of(viewer, ability)
            several = takes_several(ability, sheet)
            most = ability.reach(sheet, sheet.level_of(ability))
            self.fields["target"] = field = TargetsField(
                aiming.in_reach(viewer, character, leans),
                nobody=leans is not Leaning.HELPS,
                label="On",
                initial=aiming.first_targets(viewer, character, leans),
                help_text=_advice(ability, most),
                error_messages=_target_errors(viewer, character),
            )
            if ability.targets.shape and leans is not Leaning.HELPS:
                button = _all_foes(viewer, character)
                field.help_text = format_html("{} {}", field.help_text, button)
            field.required = leans is not Leaning.HELPS
            field.widget.input_type = "checkbox" if several else "radio"
        wounds = [each for each in ability.results if isinstance(each, Damage | Healing)]
        if body and body.places and any(r.to == "target" and not r.where for r in wounds):
            hurts = bool(ability.damage)
            self.fields["where"] = forms.ChoiceField(
                choices=body.places if hurts else {"": "The worst wound", **body.places},
                initial="chest" if hurts else "",
                required=False,
            )

    @property
    def targets(self) -> list[str]:
        """The keys of the chosen characters."""
        keys: list[str] = self.cleaned_data.get("target", [])
        return keys

    @property
    def where(self) -> str:
        place: str = self.cleaned_data.get("where", "")
        return place


def _all_foes(viewer: Viewer, user: Character, *, hidden: bool = False) -> str:
    """A button that ticks them, if there are several. `aiming.js` works it."""
    if len(keys := aiming.all_foes(viewer, user)) < 2:
        return ""
    button = '<button type="button" data-all-foes="{}"{}>All foes</button>'
    return format_html(button, " ".join(keys), " hidden" * hidden)


def _advice(ability: Ability, most: int) -> str:
    if ability.targets.shape:
        return f"Tick everyone in the {ability.targets.shape}."
    if formulas.is_unknown(ability.targets.number):
        return "It may not reach them all."
    return f"Up to {most}." if most > 1 else ""


def takes_several(ability: Ability, sheet: Any) -> bool:
    if ability.targets.shape or formulas.is_unknown(ability.targets.number):
        return True
    return ability.reach(sheet, sheet.level_of(ability)) > 1
