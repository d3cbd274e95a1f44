from typing import Any

from django import forms

from common.forms import Form
from play.forms import ClockForm
from rules.clock import DAY, HOUR, MINUTE, START


class ReminderForm(Form):
    text = forms.CharField(label="Remind me that", max_length=200)
    amount = forms.IntegerField(label="In", min_value=1, required=False)
    unit = forms.TypedChoiceField(
        choices=ClockForm.base_fields["unit"].choices,  # type: ignore[attr-defined]
        coerce=int,
        initial=DAY,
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
            data["due"] = self.clock + amount * data["unit"]
        else:
            midnight = (day - 1 if day else self.clock // DAY) * DAY
            data["due"] = midnight + (time.hour * HOUR + time.minute * MINUTE if time else START)
        return data
