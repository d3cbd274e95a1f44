"""The form fields for formulas, references and routines."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from django import forms
from django.utils.html import format_html
from django.utils.text import capfirst

from characters.editor.scope import Scope
from characters.editor.slots import Slot
from characters.forms import KeyField, many_picker
from common import pickers
from common.forms import TextField
from common.record_forms import field_for
from rules import formulas
from rules.belongings import SHELVES
from rules.fields import NAME_LENGTH
from rules.refusal import Refusal
from rules.sheets import MAX_ACTIONS
from rules.things import Ref

NEW = "New"  # The choice that makes a thing on the spot. No key has a capital.
LONG_TEXT = 500
GONE = KeyField.default_error_messages["invalid_choice"]


class FormulaError(forms.ValidationError):
    """It shows the formula with its mistake marked. `reason` is its words alone."""

    def __init__(self, mistake: formulas.Mistake) -> None:
        typed, start, end = mistake.typed, mistake.start, mistake.end
        self.reason = str(mistake)
        pieces = typed[:start][-60:], typed[start:end][:60], typed[end:][:60]
        super().__init__(format_html("<code>{}<mark>{}</mark>{}</code> {}", *pieces, self.reason))


class AmountField(forms.CharField):
    """A number or a formula."""

    def __init__(self, scope: Scope, **kwargs: Any) -> None:
        attrs = {"class": "amount", "autocomplete": "off", "autocapitalize": "off"}
        super().__init__(widget=forms.TextInput(attrs | {"spellcheck": "false"}), **kwargs)
        self._scope = scope

    def clean(self, value: Any) -> formulas.Amount | None:
        if not (typed := super().clean(value)):
            return None
        if typed in self._scope.formulas:
            return self._scope.formulas[typed]
        try:
            amount = formulas.read(typed, self._scope.names)
            formulas.insist_exact(amount)
        except formulas.Mistake as mistake:
            raise FormulaError(mistake) from None
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return amount


class Picking(KeyField):
    """Picks by key among `refs`. `made` is the thing that is being made on the spot, if any."""

    made: Ref | None = None

    def __init__(self, slot: Slot, scope: Scope, offers: Mapping[str, str], **kwargs: Any) -> None:
        assert slot.pointer is not None
        self.pointer, self._scope = slot.pointer, scope
        self.refs = scope.refs(slot.pointer)
        choices = {key: ref.name for key, ref in self.refs.items()}
        # A long list shows only its first rows.
        first = {k: v for k, v in offers.items() if not k or len(choices) > pickers.SHOWN}
        super().__init__(choices=list((first | choices | dict(offers)).items()), **kwargs)

    def valid_value(self, value: Any) -> bool:
        """In a `loose` list, the RM may also give a name that the catalogue lacks."""
        may_name = self.pointer.loose and self._scope.viewer.is_rm and value != NEW
        return super().valid_value(value) or (may_name and _is_a_name(value))

    def ref(self, key: str) -> Ref:
        if key == NEW and self.made is None:
            raise forms.ValidationError("Fill in the new one, or choose another.", "required")
        if found := self.made if key == NEW else self.refs.get(key):
            return found
        directory, name = self._scope.directory, capfirst(key.strip())
        return directory.named(name, *self.pointer.kinds) or Ref(
            key=directory.key_for(name), name=name
        )


class PickedRef(Picking):
    def clean(self, value: Any) -> Ref | None:
        return self.ref(key) if (key := super().clean(value)) else None


class RepeatingPicker(pickers.CountingPicker):
    """Its value has each key as many times as its quantity."""

    def chosen(self, value: Any) -> dict[str, Any]:
        return {key: count if count > 1 else "" for key, count in Counter(value or ()).items()}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        keys = []
        for key in data.getlist(name):
            count = 1
            with suppress(ValueError):
                count = max(1, min(100, int(data.get(f"{name}:{key}", ""))))
            keys += [key] * count
        return keys


class PickedRefs(Picking, forms.MultipleChoiceField):
    def __init__(self, slot: Slot, scope: Scope, offers: Mapping[str, str], **kwargs: Any) -> None:
        assert slot.pointer is not None
        self._most, self._repeats = slot.most, not SHELVES.keys().isdisjoint(slot.pointer.kinds)
        widget = RepeatingPicker() if self._repeats else many_picker(scope.refs(slot.pointer))
        super().__init__(slot, scope, offers, widget=widget, **kwargs)

    def clean(self, value: Any) -> tuple[Ref, ...]:
        keys = super().clean(value)
        if len(keys) > self._most:
            raise forms.ValidationError(f"Choose {self._most} at most.")
        return tuple(map(self.ref, keys if self._repeats else dict.fromkeys(keys)))


class Steps(forms.Select):
    """A list to pick from for each of a turn's actions."""

    template_name = "characters/editor/steps.html"
    use_fieldset = True
    number = 1

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        steps = [*(value or ()), *[""] * self.number][: self.number]
        return {"name": name, "steps": steps, "choices": self.choices}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        picked = (f"{name}:{place}" for place in range(MAX_ACTIONS))
        return [data[each] for each in picked if each in data] or list(data.getlist(name))


class RoutineField(forms.Field):
    """A blank step is whatever is strongest. The form checks the others."""

    widget = Steps

    def to_python(self, value: Any) -> list[str]:
        steps = list(value or ())
        while steps and not steps[-1]:
            steps.pop()
        return steps


def field_of(slot: Slot, scope: Scope, new: str = "") -> forms.Field:
    """`new` is the label of the choice that makes a thing on the spot, if there is to be one."""
    common: dict[str, Any] = {"label": slot.label, "help_text": slot.help}
    offers = {NEW: new} if new else {}
    match slot.shape:
        case "amount":
            return AmountField(scope, required=not slot.optional, **common)
        case "ref":
            offers[""] = "None" if slot.optional else "Choose…"
            return PickedRef(slot, scope, offers, required=not slot.optional, **common)
        case "refs":
            return PickedRefs(slot, scope, offers, required=slot.default is None, **common)
        case "routine":
            return RoutineField(required=False, **common)
    field = field_for(slot.spec)
    assert field is not None
    if (most := getattr(field, "max_length", None) or 0) > LONG_TEXT:
        return TextField(max_length=most, required=False, **common)
    return field


def _is_a_name(text: str) -> bool:
    return 0 < len(text.strip()) <= NAME_LENGTH and text.isprintable()
