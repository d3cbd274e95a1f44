"""Form fields for a date in the campaign's calendar."""

from typing import Any

from django import forms

from rules.calendars import reading


class DateField(forms.CharField):
    """Its value is the text, which `rules.calendars.reading` reads."""

    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=reading.LONGEST_TEXT, required=False, **options)
