from django import forms

from common.forms import Form
from journal import images
from rules.refusal import Refusal


class PictureForm(Form):
    picture = forms.FileField(
        help_text=f"JPEG, PNG, WebP or GIF, up to {images.MAX_UPLOAD // images.MB} MB.",
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp,image/gif"}),
        error_messages={"required": "Choose a picture."},
    )
    portrait = False

    def clean_picture(self) -> bytes:
        upload = self.cleaned_data["picture"]
        if upload.size > images.MAX_UPLOAD:
            limit = images.MAX_UPLOAD // images.MB
            raise forms.ValidationError(f"That picture is over {limit} MB. Make it smaller first.")
        try:
            return images.shrunk(upload, portrait=self.portrait)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None


class PortraitForm(PictureForm):
    portrait = True
