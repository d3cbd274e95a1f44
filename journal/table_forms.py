"""What is sent from a page at the table."""

from typing import Any

from django import forms

from campaigns.viewer import Viewer
from common.forms import Form
from journal import revisions
from play.forms import ClockForm
from rules.clock import DAY, HOUR, LONGEST_WAIT, MINUTE, START


class RollForm(Form):
    openly = forms.BooleanField(required=False)


class DiceForm(RollForm):
    dice = forms.CharField(max_length=200)


class BlockForm(RollForm):
    """A table or a passage, in a part of the page that they may read."""

    mark = forms.SlugField(max_length=40)

    def __init__(self, viewer: Viewer, data: Any) -> None:
        super().__init__(data)
        parts = revisions.parts_for(viewer)
        self.fields["part"] = forms.ChoiceField(choices=[(part, part) for part in parts])


class ReminderForm(Form):
    text = forms.CharField(label="Remind me that", max_length=200)
    amount = forms.IntegerField(label="In", min_value=1, required=False)
    unit = forms.TypedChoiceField(
        choices=ClockForm.base_fields["unit"].choices,  # type: ignore[attr-defined]
        coerce=int,
        initial=DAY,
        required=False,
    )
    day = forms.IntegerField(label="Or on day", min_value=1, required=False)
    time = forms.TimeField(
        label="At", required=False, widget=forms.TimeInput({"type": "time", "class": "short"})
    )
    page = forms.SlugField(required=False, widget=forms.HiddenInput)

    def __init__(self, clock: int, data: Any, initial: dict[str, str]) -> None:
        super().__init__(data, initial=initial)
        self.clock = clock

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        amount, day, time = data.get("amount"), data.get("day"), data.get("time")
        if self.errors:
            return data
        if bool(amount) == bool(day or time):
            self.add_error("amount", "Say either how long from now, or on what day.")
        elif amount:
            data["due"] = self.clock + amount * (data["unit"] or DAY)
        else:
            midnight = (day - 1 if day else self.clock // DAY) * DAY
            data["due"] = midnight + (time.hour * HOUR + time.minute * MINUTE if time else START)
        if data.get("due", 0) > self.clock + LONGEST_WAIT:
            self.add_error("amount" if amount else "day", "That is over ten years away.")
        return data
