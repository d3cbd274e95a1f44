"""Base forms for what is aimed at someone: an attack, a power, a spell or an item."""

import json
from collections.abc import Container, Mapping, Sequence
from functools import partial
from typing import Any, ClassVar

from django import forms

from campaigns.commands import Command
from campaigns.viewer import Viewer
from characters.forms import KeyField, RollForm, many_picker, one_picker
from characters.models import Character
from common.forms import Chips
from common.pickers import SHOWN
from play import aiming
from play.table import TableState
from rules.leanings import Leaning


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
        several: Container[str] = (),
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
            initial=partial(self.first_target, action),
            error_messages=_target_errors(viewer, character),
        )
        field.widget.input_type = "checkbox" if action in several else "radio"

    def first_action(self) -> str:
        return self.usual if self.usual in self.actions else next(iter(self.actions))

    def leaning(self, action: str) -> Leaning:
        return Leaning.HARMS

    def first_target(self, action: str) -> str | None:
        return aiming.first_target(self.viewer, self.character, self.leaning(action))

    def first_values(self, action: str) -> dict[str, Any]:
        """By name, the other fields that start afresh whenever this action is chosen."""
        return {}

    def aims(self) -> str:
        """As JSON, how each action starts. `aiming.js` applies that when another is chosen."""
        aims = {
            action: {
                "several": action in self.several,
                "leaning": self.leaning(action).name,
                "firstTarget": self.first_target(action),
                "firstValues": self.first_values(action),
            }
            for action in self.actions
        }
        return json.dumps(aims)

    def command(self) -> Command:
        fields = {name: value for name, value in self.cleaned_data.items() if name != "faces"}
        return self.command_type(self.character.key, **fields)


class TargetForm(RollForm):
    """For a spell or an item, which asks for a target if the `thing` changes a sheet.

    `placed` asks for a body location too, and `nobody` allows a target that has no sheet.
    """

    def __init__(
        self,
        viewer: Viewer,
        character: Character,
        thing: Any,
        *,
        placed: bool = False,
        nobody: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(viewer, **kwargs)
        hurts, body = bool(getattr(thing, "damage", 0)), viewer.campaign.system.body
        if hurts or thing.healing or thing.lays or thing.lifts:
            leans = aiming.leaning_of(viewer, thing)
            among = aiming.in_reach(viewer, character, leans)
            names = _names(among, nobody=nobody and leans is not Leaning.HELPS)
            self.fields["target"] = KeyField(
                label="On",
                choices=names,
                initial=aiming.first_target(viewer, character, leans),
                required=leans is not Leaning.HELPS,
                widget=one_picker(names),
                error_messages=_target_errors(viewer, character),
            )
        if placed and body and body.places:
            self.fields["where"] = forms.ChoiceField(
                choices=body.places if hurts else {"": "The worst wound", **body.places},
                initial="chest" if hurts else "",
                required=False,
            )

    @property
    def target(self) -> str:
        """The chosen character's key, if there is one."""
        key: str = self.cleaned_data.get("target", "")
        return "" if key == aiming.NOBODY else key
