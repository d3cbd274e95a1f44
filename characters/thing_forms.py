"""The editor of a thing in the catalogue, or of a record on a sheet."""

from collections.abc import Mapping
from typing import Any

import msgspec
from django import forms

from characters.forms import KeyField, PickField, many_picker
from characters.references import Directory
from common.record_forms import RecordForm
from rules import things
from rules.refusal import Refusal
from rules.things import Ref


class PickedRef(PickField):
    def __init__(self, refs: Mapping[str, Ref], **kwargs: Any) -> None:
        super().__init__(refs, blank="Choose…" if kwargs["required"] else "None", **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return getattr(value, "key", value)


class HiddenKeys(forms.HiddenInput):
    """One input for all that an editor showed, so that a draft remembers an empty list too."""

    def format_value(self, value: Any) -> str:
        return "\t".join(value or ())

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [key for value in data.getlist(name) for key in value.split("\t") if key]


class PickedRefs(KeyField, forms.TypedMultipleChoiceField):
    hidden_widget = HiddenKeys

    def __init__(self, refs: Mapping[str, Ref], **kwargs: Any) -> None:
        choices = [(key, ref.name) for key, ref in refs.items()]
        super().__init__(choices=choices, coerce=refs.get, widget=many_picker(refs), **kwargs)

    def prepare_value(self, value: Any) -> Any:
        return [getattr(each, "key", each) for each in value or ()]


class ThingForm(RecordForm):
    """Its references are picked by key, from the `directory`.

    A `loose` list is still typed, since it may hold words that no catalogue has.
    """

    def __init__(self, record_type: Any, directory: Directory, **kwargs: Any) -> None:
        super().__init__(record_type, **kwargs)
        self._directory = directory
        held = list(things.references(self.instance)) if self.instance else []
        for pointer in things.pointers(record_type):
            if pointer.loose or not (typed := self.fields.get(name := pointer.field)):
                continue
            # What it refers to already stays on offer, even if that is now hidden or gone.
            refs = {ref.key: ref for p, ref in held if p == pointer} | directory.refs(pointer)
            kind = PickedRefs if isinstance(typed.initial, tuple) else PickedRef
            self.fields[name] = field = kind(
                refs, label=typed.label, help_text=typed.help_text, required=typed.required
            )
            self.initial[name] = field.prepare_value(self.initial.get(name, typed.initial))

    def revised(self, typed: Mapping[str, Any]) -> Any:
        """`instance`, or a new record, with values that are checked as if they had been posted.

        So a command's sender cannot set an internal field, or refer to what they may not see.
        """
        values = msgspec.to_builtins(self.instance) or {}
        if unknown := typed.keys() - self.fields.keys():
            raise Refusal(f"There is no field called “{min(unknown)}”.", "invalid")
        try:
            values |= {name: self.fields[name].clean(value) for name, value in typed.items()}
            record = msgspec.convert(values, self.record_type)
        except (forms.ValidationError, msgspec.ValidationError) as error:
            raise Refusal(getattr(error, "messages", [str(error)])[0], "invalid") from None
        picked = {name for name in typed if isinstance(self.fields[name], KeyField)}
        return self._directory.resolved(record, self.instance, picked)
