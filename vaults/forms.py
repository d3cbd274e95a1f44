from typing import Any

from django import forms

from campaigns.forms import Form
from vaults.files import MB
from vaults.pictures import EXTENSIONS

LARGEST_UPLOAD = 200 * MB


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        return [forms.FileField.clean(self, each) for each in data or [None]]


class UploadForm(Form):
    file = FilesField(
        label="A zip of the vault, or loose .md files and pictures",
        help_text=f"A zip of up to {LARGEST_UPLOAD // MB} MB, or up to 100 loose files.",
        widget=FilesInput({"accept": ",".join([".zip", ".md", ".canvas", *EXTENSIONS])}),
        allow_empty_file=True,
        error_messages={"required": "Choose a zip, or some .md files."},
    )


class ConfirmForm(Form):
    upload = forms.SlugField(max_length=20, widget=forms.HiddenInput)
    name = forms.CharField(required=False, widget=forms.HiddenInput)
    replace = forms.BooleanField(
        label="Replace the text of the pages written here instead, keeping it as a revision",
        required=False,
    )
