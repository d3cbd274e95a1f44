"""Form fields for a date in the campaign's calendar, which is typed or picked from a month."""

from typing import Any

from django import forms
from django.urls import reverse

from campaigns.models import Campaign
from common.forms import Form
from rules.calendars import reading
from rules.clock import DAY, HOUR, MINUTE, START, day_of, midnight
from rules.refusal import Refusal


class DateInput(forms.TextInput):
    template_name = "calendars/date_input.html"


class DateField(forms.CharField):
    """Its value is the text, for `day_typed` or a command to read."""

    widget = DateInput(attrs={"autocomplete": "off"})

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=reading.LONGEST_TEXT, required=False, **options)

    @staticmethod
    def pick_from(field: forms.Field, campaign: Campaign) -> None:
        """Give one form's copy of the field its campaign's months, and today as an example."""
        field.widget.attrs |= {
            "data-months": reverse("game-calendar-pick", args=[campaign.pk]),
            "placeholder": f"Like {campaign.almanac.day_name(day_of(campaign.clock))}",
        }


class MomentForm(Form):
    """Cleans a day and a time of day to a `moment` on the clock, if either is given.

    A day alone means its morning. What is left unsaid is filled in with the next to come.
    """

    day = DateField(label="Or on this date")
    time = forms.TimeField(
        label="At", required=False, widget=forms.TimeInput({"type": "time", "class": "short"})
    )

    def __init__(self, campaign: Campaign, data: Any, day: str = "") -> None:
        super().__init__(data, initial={"day": day})
        self.campaign = campaign
        DateField.pick_from(self.fields["day"], campaign)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("day") or data.get("time"):
            try:
                data["moment"] = self._moment(data.get("day", ""), data.get("time"))
            except Refusal as refusal:
                self.add_error("day", str(refusal))
        return data

    def _moment(self, typed: str, time: Any) -> int:
        now, almanac = self.campaign.clock, self.campaign.almanac
        typed, seconds = reading.split_time(almanac, typed)
        if seconds is None:
            seconds = time.hour * HOUR + time.minute * MINUTE if time else START
        day = day_of(now) + (seconds <= now % DAY)
        if typed:
            day = reading.read_day(almanac, typed, day_of(now), earliest=day)
        return midnight(day) + seconds


def day_typed(campaign: Campaign, typed: str) -> int:
    try:
        return reading.read_day(campaign.almanac, typed, day_of(campaign.clock))
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from None
