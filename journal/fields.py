"""A form field for Markdown."""

from django import forms

from common.forms import TextField
from journal.edit_merging import insist_fits
from journal.models.page import TEXT_LENGTH
from rules.refusal import Refusal


class MarkdownField(TextField):
    def __init__(
        self, label: str, rows: int = 14, help_text: str = "", length: int = TEXT_LENGTH
    ) -> None:
        # No `max_length`: with one, browsers silently drop the end of what is pasted.
        self.length = length
        widget = forms.Textarea(attrs={"rows": rows, "class": "markdown"})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def validate(self, value: str) -> None:
        try:
            insist_fits(value, self.length)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
