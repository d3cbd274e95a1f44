"""The forms for one month, one festival and one moon in the calendar's editor."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms

from common.forms import Form
from rules.calendars import model
from rules.calendars.moons import PHASES

AS_IT_FALLS = "As it falls"


def number(label: str, least: int, most: int, **options: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=least, max_value=most, **options)


class MonthField(forms.TypedChoiceField):
    """Its choices are the months' rows, so that it follows one that is moved or renamed."""

    def offer(self, months: Mapping[str, str]) -> None:
        self.choices = list(months.items())
        self.coerce = lambda row: list(months).index(row) + 1


class RowForm(Form):
    noun: ClassVar[str]
    most: ClassVar[int]
    defaults: ClassVar[dict[str, Any]]  # Of a new row.

    name = forms.CharField(max_length=model.NAME_LENGTH, required=False)

    def __init__(self, data: Mapping[str, Any], row: str) -> None:
        super().__init__(data, prefix=row)
        unnamed = f"{self.noun.capitalize()} {row.removeprefix(self.noun)}"
        self.fields["name"].widget.attrs["placeholder"] = unnamed
        self.title: str = data.get(f"{row}-name", "").strip() or unnamed

    def clean_name(self) -> str:
        return self.title

    def record(self) -> dict[str, Any]:
        """Its fields of the calendar. One that is left blank takes its default there."""
        return {name: value for name, value in self.cleaned_data.items() if value is not None}


class MonthForm(RowForm):
    noun, most, defaults = "month", model.MOST_MONTHS, {"days": 30}

    days = number("Days", 1, model.LONGEST_MONTH)
    leap_days = number("Leap days", 0, model.LONGEST_FESTIVAL, required=False)


class FestivalForm(RowForm):
    noun, most, defaults = "festival", model.MOST_FESTIVALS, {"day": 1, "days": 1}

    month = MonthField()
    day = number(
        "On day",
        1,
        model.LONGEST_MONTH + model.LONGEST_FESTIVAL,
        required=False,
        widget=forms.NumberInput({"placeholder": "After"}),
    )
    days = number("Lasts days", 1, model.LONGEST_FESTIVAL, required=False)
    outside_week = forms.BooleanField(label="Outside the week", required=False)
    leap_only = forms.BooleanField(label="Only in leap years", required=False)


class MoonForm(RowForm):
    noun, most, defaults = "moon", model.MOST_MOONS, {"cycle": 28}

    cycle = forms.FloatField(label="Cycle in days", min_value=1, max_value=model.LONGEST_CYCLE)
    age = forms.FloatField(required=False, widget=forms.HiddenInput)
    phase = forms.TypedChoiceField(
        label="On that date",
        choices={"": AS_IT_FALLS} | {str(n): name.capitalize() for n, name in enumerate(PHASES)},
        coerce=int,
        empty_value=None,
        required=False,
    )


LISTS: dict[str, type[RowForm]] = {
    "months": MonthForm,
    "festivals": FestivalForm,
    "moons": MoonForm,
}
