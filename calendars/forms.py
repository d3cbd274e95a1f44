"""The calendar's editor, and the form that goes to a date."""

from typing import Any

from django import forms
from msgspec import ValidationError, convert, structs, to_builtins

from calendars import editing
from calendars.rows import AS_IT_FALLS, LISTS, MonthField, RowForm, number
from campaigns.date_fields import DateField, day_typed
from campaigns.models import Campaign
from common.forms import Form
from rules.calendars import model, moons
from rules.calendars.almanac import Almanac
from rules.calendars.model import Calendar
from rules.clock import day_of


class GoToForm(Form):
    """A link gives the number of a `day`, and a person types a `date`."""

    day = number("Day", -model.FURTHEST_DAY, model.FURTHEST_DAY, required=False)
    date = DateField(label="Go to a date", widget=forms.TextInput({"placeholder": "Go to a date"}))

    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data, auto_id="go_%s")
        self.campaign = campaign

    def clean_date(self) -> int | None:
        typed = self.cleaned_data["date"]
        return day_typed(self.campaign, typed) if typed else None

    def chosen(self) -> int:
        """Today, unless another day is asked for."""
        self.is_valid()
        asked = (self.cleaned_data.get(name) for name in ("date", "day"))
        return next((day for day in asked if day is not None), day_of(self.campaign.clock))


class PlainDaysForm(Form):
    """Choosing to have no calendar."""

    calendar: Calendar | None = None
    seen = forms.CharField(required=False, widget=forms.HiddenInput)  # The calendar's stamp.

    def __init__(self, campaign: Campaign, data: editing.Data) -> None:
        super().__init__(data)
        self.campaign = campaign

    def insist_unchanged(self) -> None:
        """Say once that someone else has saved meanwhile."""
        if self.data.get("seen", "") != (stamp := self.campaign.almanac.stamp):
            self.add_error(
                None,
                "Someone changed the calendar while you were editing. "
                "Save again to replace theirs with yours.",
            )
            self.data = {**self.data, "seen": stamp}


class CalendarForm(PlainDaysForm):
    """When it is valid, its `calendar` is what it describes."""

    months = forms.CharField(
        widget=forms.HiddenInput, error_messages={"required": "A year needs a month. Add one."}
    )
    festivals = forms.CharField(required=False, widget=forms.HiddenInput)
    moons = forms.CharField(required=False, widget=forms.HiddenInput)
    first_weekday = forms.IntegerField(required=False, widget=forms.HiddenInput)

    weekdays = forms.CharField(
        required=False,
        max_length=1000,
        widget=forms.Textarea({"rows": 2}),
        help_text="In order, with commas between them. Leave it blank for a world with no weeks.",
    )
    every = number("Every", 0, model.LONGEST_LEAP_RULE, required=False)
    but_not = number("But not every", 0, model.LONGEST_LEAP_RULE, required=False)
    but_every = number("But every", 0, model.LONGEST_LEAP_RULE, required=False)
    era = forms.CharField(label="Era", max_length=model.ERA_LENGTH, required=False)
    era_before = forms.CharField(label="Before year 1", max_length=model.ERA_LENGTH, required=False)
    anchor = forms.ChoiceField(label="The date of")
    day = number("Day", 1, model.LONGEST_MONTH + model.MOST_FESTIVALS * model.LONGEST_FESTIVAL)
    month = MonthField()
    year = number("Year", -model.FURTHEST_YEAR, model.FURTHEST_YEAR)
    weekday = forms.ChoiceField(required=False)

    def __init__(self, campaign: Campaign, data: editing.Data) -> None:
        week = _split(data.get("weekdays", ""))[: model.MOST_WEEKDAYS]
        # The weekday that was chosen may have been renamed since.
        super().__init__(campaign, data if data.get("weekday") in week else data | {"weekday": ""})
        self.today = day_of(campaign.clock)
        self.lists: dict[str, list[RowForm]] = {
            name: [form(data, row) for row in editing.rows_in(data, name)]
            for name, form in LISTS.items()
        }
        months = {str(row.prefix): row.title for row in self.lists["months"]}
        for form in (self, *self.rows):
            if isinstance(field := form.fields.get("month"), MonthField):
                field.offer(months)
        fields: dict[str, Any] = self.fields
        fields["anchor"].choices = {"start": "Day 1", "today": f"Today (day {self.today})"}
        fields["weekday"].choices = {"": AS_IT_FALLS} | {name: name for name in week}

    @property
    def rows(self) -> list[RowForm]:
        return [row for rows in self.lists.values() for row in rows]

    @property
    def has_room(self) -> dict[str, bool]:
        return {name: len(rows) < LISTS[name].most for name, rows in self.lists.items()}

    def problems(self) -> list[str]:
        """Every error, with where it is."""
        found = [str(error) for error in self.non_field_errors()]
        for form in (self, *self.rows):
            row = f"{form.title}, " if isinstance(form, RowForm) else ""
            found += (f"{row}{each.label}: {each.errors[0]}" for each in form if each.errors)
        return found

    def clean_weekdays(self) -> list[str]:
        week = _split(self.cleaned_data["weekdays"])
        if len(week) > model.MOST_WEEKDAYS:
            raise forms.ValidationError(f"A week has {model.MOST_WEEKDAYS} days at most.")
        if any(len(name) > model.NAME_LENGTH for name in week):
            raise forms.ValidationError(
                f"A name has {model.NAME_LENGTH} letters at most. Put commas between them."
            )
        return week

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("year") == 0 and data.get("era_before"):
            self.add_error("year", f"There is no year 0. For 1 {data['era_before']}, give -1.")
        for part, needs in (("but_not", "every"), ("but_every", "but_not")):
            if data.get(part) and not data.get(needs):
                self.add_error(part, f"Fill in “{self[needs].label}” first.")
        if self.errors or not all(row.is_valid() for row in self.rows):
            raise forms.ValidationError("Mend the fields that are marked.")
        try:
            self.calendar = convert(to_builtins(self._anchored(self._as_typed())), Calendar)
        except (ValidationError, ValueError) as error:
            raise forms.ValidationError(str(error)) from None

    def _as_typed(self) -> Calendar:
        """As if the date that was typed were that of day 1."""
        data, week = self.cleaned_data, self.cleaned_data["weekdays"]
        year = data["year"] + (data["year"] < 0 and bool(data["era_before"]))
        fields = {
            **{name: [row.record() for row in rows] for name, rows in self.lists.items()},
            **{name: data[name] for name in ("weekdays", "era", "era_before")},
            "leap": {name: data[name] or 0 for name in model.LeapRule.__struct_fields__},
            "first_weekday": ((data["first_weekday"] or 1) - 1) % max(1, len(week)) + 1,
            "start": {"year": year, "month": data["month"], "day": data["day"]},
        }
        return convert(fields, Calendar)

    def _anchored(self, calendar: Calendar) -> Calendar:
        """So that the typed date falls on the chosen day, weekday and phases."""
        almanac, data, changes = Almanac(calendar), self.cleaned_data, dict[str, Any]()
        if data["weekday"]:
            if (falls := almanac.day(1).weekday) is None:
                raise ValueError("That date is outside the week, so it has no weekday.")
            shift = calendar.weekdays.index(data["weekday"]) - falls
            week = len(calendar.weekdays)
            changes["first_weekday"] = (calendar.first_weekday - 1 + shift) % week + 1
        if data["anchor"] == "today":
            changes["start"] = almanac.day(2 - self.today).date
        phases = (row.cleaned_data["phase"] for row in self.lists["moons"])
        changes["moons"] = tuple(
            moon if phase is None else moons.in_phase(moon, almanac.elapsed(1), phase)
            for moon, phase in zip(calendar.moons, phases, strict=True)
        )
        return structs.replace(calendar, **changes)


def _split(names: str) -> list[str]:
    return [name for each in names.replace("\n", ",").split(",") if (name := each.strip())]
