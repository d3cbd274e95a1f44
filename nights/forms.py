from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone

from campaigns.viewer import Viewer
from common.forms import Chips, EditForm, Form, ManyChips
from journal.forms import MarkdownField
from nights.actions import EditRecap, Recap
from nights.models import RECAP_LENGTH, USUAL_MINUTES, Night
from nights.planning import When
from nights.repeating import Repeats, place_of
from rules.refusal import Refusal


class RecapForm(EditForm):
    title = forms.CharField(label="A title, if you like", max_length=100, required=False)
    recap = MarkdownField("Recap", 10, "Every player can read this. It is Markdown.", RECAP_LENGTH)

    def command(self, key: str) -> EditRecap:
        seen = Recap(self.seen("title"), self.seen("recap"))
        return EditRecap(key, seen, Recap(**self.cleaned_data))


class EndForm(Form):
    title = RecapForm.base_fields["title"]
    recap = RecapForm.base_fields["recap"]

    def __init__(self, viewer: Viewer, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, initial=initial)
        others = viewer.campaign.members.present().exclude(pk=viewer.member.pk)
        if choices := [(member.key, member.name) for member in others]:
            self.fields["present"] = forms.MultipleChoiceField(
                label="Who was here",
                help_text="The others will be shown what they missed.",
                choices=choices,
                required=False,
                widget=ManyChips(),
            )


class WallClockField(forms.DateTimeField):
    """A date and time as typed, in no zone yet."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M")

    def to_python(self, value: Any) -> datetime | None:
        # UTC has no hour that is skipped or repeated, for Django to refuse.
        with timezone.override(UTC):
            parsed: datetime | None = super().to_python(value)
        return parsed and parsed.replace(tzinfo=None)


class TimesForm(Form):
    """A form whose times are typed in the viewer's time `zone`."""

    hours = forms.DecimalField(
        label="For how many hours",
        min_value=Decimal("0.25"),
        max_value=24,
        decimal_places=2,
        initial=USUAL_MINUTES // 60,
        required=False,
        widget=forms.NumberInput({"step": "0.25"}),
    )

    def __init__(self, data: Any, zone: tzinfo) -> None:
        super().__init__(data)
        self.zone = zone

    def suggest(self, name: str, date: datetime) -> None:
        self.initial[name] = date.astimezone(self.zone).replace(tzinfo=None)

    def when(self, name: str) -> When | None:
        """None if the field is empty, or is given an error."""
        if not (typed := self.cleaned_data.get(name)):
            return None
        minutes = round(60 * (self.cleaned_data.get("hours") or 0)) or USUAL_MINUTES
        when = When(typed.replace(tzinfo=self.zone), str(self.zone), minutes)
        try:
            when.check()
        except Refusal as refusal:
            self.add_error(name, str(refusal))
            return None
        when.date = when.date.astimezone(UTC)
        return when


class DateForm(TimesForm):
    date = WallClockField(label="When")
    repeats = forms.ChoiceField(
        label="How often", choices=Repeats, initial=Repeats.NEVER, widget=Chips()
    )

    field_order = ["date", "repeats"]
    folded = ("hours",)

    def __init__(self, data: Any, zone: tzinfo, night: Night | None) -> None:
        super().__init__(data, zone)
        self.fields["date"].help_text = on_whose_clock(zone)
        if night:
            self.suggest("date", night.starts)
            self.initial["hours"] = f"{night.minutes / 60:g}"
            if night.first:
                del self.fields["repeats"]

    def clean(self) -> None:
        self.cleaned_data["when"] = self.when("date")


class HourField(WallClockField):
    """It requires a time: a bare date would mean midnight, which is the day before to the west."""

    def to_python(self, value: Any) -> datetime | None:
        parsed = super().to_python(value)
        if parsed and ":" not in str(value):
            raise forms.ValidationError("Give the hour too.")
        return parsed


class PollForm(TimesForm):
    names = tuple(f"time{number}" for number in range(1, 9))
    folded = (*names[3:], "hours")
    fold_label = "More times"

    def __init__(self, data: Any, zone: tzinfo) -> None:
        super().__init__(data, zone)
        for number, name in enumerate(self.names, 1):
            self.fields[name] = HourField(label=f"Time {number}", required=False)
        self.order_fields(self.names)

    def clean(self) -> None:
        self.times = [when for name in self.names if (when := self.when(name))]
        if not (self.times or self.errors):
            self.add_error("time1", "Give at least one time.")


def on_whose_clock(zone: tzinfo) -> str:
    return f"{place_of(str(zone))} time. Everyone sees it in their own."
