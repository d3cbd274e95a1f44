from typing import Any

from django import forms

from common.forms import Form
from journal.forms import MarkdownField
from transfer.shared.merging import Merge
from transfer.vaults.files import MB
from transfer.vaults.pictures import EXTENSIONS

LARGEST_UPLOAD = 200 * MB


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, each) for each in data or [None]]


class VaultForm(Form):
    file = FilesField(
        label="A zip of the vault, or loose .md files and pictures",
        help_text=f"A zip of up to {LARGEST_UPLOAD // MB} MB, or up to 100 loose files.",
        widget=FilesInput({"accept": ",".join([".zip", ".md", ".canvas", *EXTENSIONS])}),
        allow_empty_file=True,
        error_messages={"required": "Choose a zip, or some .md files."},
    )


class ConfirmImportForm(Form):
    upload = forms.SlugField(max_length=20, widget=forms.HiddenInput)
    name = forms.CharField(required=False, widget=forms.HiddenInput)
    replace = forms.BooleanField(
        label="Replace the text of the hidden pages written here, keeping it as a revision",
        required=False,
    )
    leave_out = forms.Field(required=False, widget=forms.MultipleHiddenInput)
    bring_back = forms.Field(required=False, widget=forms.MultipleHiddenInput)


class ClashForm(Form):
    """It starts with both versions of each clash, for the RM to make one text of."""

    body = MarkdownField("Text")

    def __init__(self, merge: Merge, referee: str, data: Any) -> None:
        marked = {n: part.marked("The file", "The page") for n, part in merge._asdict().items()}
        super().__init__(data, initial=marked)
        self.fields["secret"] = MarkdownField(f"For the {referee} only", 5)
