"""Fields for picking things and characters, and the forms that every game shares."""

from collections.abc import Callable, Iterable, Mapping, Sized
from typing import Any

from django import forms
from django.utils.functional import cached_property

from campaigns.viewer import Viewer
from characters.models import Character
from characters.models.character import NOTES_LENGTH
from common import pickers
from common.forms import LIMITS, Chips, EditForm, Form, ManyChips, MergingForm, TextField
from rules.notation.faces import ORDER


class KeyField(forms.ChoiceField):
    """A choice among keys. A long list gets a search box, whatever widget was asked for."""

    default_error_messages = {"invalid_choice": "That is no longer among the choices."}

    def __init__(self, *, choices: Any, **kwargs: Any) -> None:
        self._offered = _keys_in(choices)
        is_long = len(self._offered) > pickers.SHORT
        if is_long and not isinstance(kwargs.get("widget"), pickers.Picker):
            several = isinstance(self, forms.MultipleChoiceField)
            kwargs["widget"] = pickers.ManyPicker if several else pickers.Picker
        # A callable stops Django from normalising the choices, which a valid POST never needs.
        super().__init__(choices=lambda: choices, **kwargs)

    def valid_value(self, value: Any) -> bool:
        return value in self._offered


class LazyKeyField(forms.ChoiceField):
    """Calls `choices` only if it is drawn or filled in, so that a roll need not pay for them."""

    widget = pickers.Select
    default_error_messages = KeyField.default_error_messages

    def __init__(self, choices: Callable[[], Any], **kwargs: Any) -> None:
        self._offer = choices
        super().__init__(choices=lambda: self._listed, **kwargs)

    @cached_property
    def _listed(self) -> Any:
        return self._offer()

    def valid_value(self, value: Any) -> bool:
        return value in _keys_in(self._listed)


def _keys_in(choices: Any) -> set[str]:
    """Django's choices can be a mapping or pairs, and can be grouped."""
    keys: set[str] = set()
    for key, label in choices.items() if isinstance(choices, Mapping) else choices:
        keys |= _keys_in(label) if isinstance(label, (Mapping, list)) else {key}
    return keys


class PickField(KeyField, forms.TypedChoiceField):
    """Picks one thing by key. With `describe`, the things are shown as cards and not a list."""

    def __init__(
        self,
        things: Mapping[str, Any],
        *,
        blank: str = "",
        describe: Callable[[Any], str] | None = None,
        **kwargs: Any,
    ) -> None:
        choices = [(key, describe(t) if describe else t.name) for key, t in things.items()]
        if describe:
            kwargs["widget"] = forms.RadioSelect({"class": "options"})
        choices = [("", blank), *choices] if blank else choices
        super().__init__(choices=choices, coerce=things.get, empty_value=None, **kwargs)


class CountedField(KeyField, forms.MultipleChoiceField):
    """Picks several things by key. Cleans to pairs of a thing and a quantity, up to `most`."""

    def __init__(self, things: Mapping[str, Any], *, most: int, **kwargs: Any) -> None:
        kwargs.setdefault("choices", {key: thing.name for key, thing in things.items()})
        kwargs.setdefault("error_messages", {"required": "Choose at least one."})
        super().__init__(widget=pickers.CountingPicker(), **kwargs)
        self.things = things
        self.count = forms.IntegerField(min_value=1, max_value=most, error_messages=LIMITS)

    def prepare_value(self, value: Any) -> Any:
        """Initial values may be a key, several, or a quantity for each."""
        if not isinstance(value, Mapping):
            value = dict.fromkeys([value] if isinstance(value, str) else value or (), "")
        return {key: count for key, count in value.items() if key}

    def to_python(self, value: Any) -> list[str]:
        return list(self.prepare_value(value))

    def clean(self, value: Any) -> list[tuple[Any, int]]:
        typed, counted = self.prepare_value(value), []
        for key in super().clean(value):
            thing = self.things[key]
            try:
                counted.append((thing, self.count.clean(typed[key] or 1)))
            except forms.ValidationError as error:
                raise forms.ValidationError(f"{thing.name}: {error.messages[0]}") from None
        return counted


class CrowdPicker(pickers.ManyPicker, pickers.ChipPicker):
    """Picks several when there are too many to show as chips."""


def one_picker(choices: Sized) -> forms.Widget:
    return pickers.ChipPicker() if len(choices) > pickers.SHOWN else Chips()


def many_picker(choices: Sized) -> forms.Widget:
    return CrowdPicker() if len(choices) > pickers.SHOWN else ManyChips()


class CharactersField(forms.TypedMultipleChoiceField):
    """Cleans to the keys of the chosen characters, as a command takes them."""

    default_error_messages = {
        "required": "Choose at least one.",
        "invalid_choice": "They are no longer here.",
    }

    def __init__(self, characters: Iterable[Character], **kwargs: Any) -> None:
        names = {character.key: character.name for character in characters}
        kwargs.setdefault("widget", many_picker(names))
        super().__init__(choices=names, **kwargs)

    def to_python(self, value: Any) -> list[str]:
        values = [value] if isinstance(value, str) and value else value
        return list(dict.fromkeys(super().to_python(values)))


class FacesField(forms.CharField):
    """Physical dice. `command_views.send` reads them from the request in place of a roll."""

    def __init__(self) -> None:
        super().__init__(
            label="Physical dice",
            required=False,
            max_length=1000,
            help_text=ORDER,
            widget=forms.TextInput({"autocomplete": "off"}),
        )


class RollForm(Form):
    """Offers physical dice to those who may use them."""

    def __init__(self, viewer: Viewer, *, rolls: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.viewer = viewer
        self.folded = (*self.folded, "faces")
        if rolls and viewer.may_type_dice:
            self.fields["faces"] = FacesField()


class NameForm(EditForm):
    name = forms.CharField(max_length=60)


class NotesForm(EditForm):
    notes = TextField(max_length=NOTES_LENGTH, required=False, widget=forms.Textarea({"rows": 8}))


class BeginForm(RollForm):
    """The first step of any game's guided creation."""

    name = forms.CharField(label="Character's name", max_length=60)

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        if viewer.is_rm:
            self.fields["kind"] = forms.ChoiceField(
                label="This is",
                choices={"npc": "An NPC, kept from the players", "player": "One of the party"},
                initial="npc",
                widget=Chips(),
            )

    @property
    def npc(self) -> bool:
        return bool(self.cleaned_data.get("kind") == "npc")


class HoldersForm(MergingForm):
    def __init__(self, viewer: Viewer, character: Character, data: Any) -> None:
        members = viewer.campaign.members.present()
        keys = {member.pk: member.key for member in members}
        held_by = {"player": character.player_id, "borrower": character.borrower_id}
        super().__init__(data, initial={n: keys.get(pk or 0, "") for n, pk in held_by.items()})
        choices = [("", "Nobody"), *((member.key, member.name) for member in members)]
        self.fields["player"] = forms.ChoiceField(
            choices=choices, required=False, help_text="The sheet and its history go with it."
        )
        self.fields["borrower"] = forms.ChoiceField(
            label="Lent to",
            choices=choices,
            required=False,
            help_text="A borrower plays it as well, until it is handed back.",
        )
