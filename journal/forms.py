"""The journal's forms, and their fields for Markdown and folders."""

from functools import partial
from typing import Any

from django import forms

from campaigns.commands import Command
from campaigns.date_fields import DateField, MomentForm
from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.forms import Chips, EditForm, Form, ManyChips, TextField
from journal import editing, folders, images
from journal.edit_merging import insist_fits
from journal.editing import CreatePage, Draft, EditPage
from journal.markdown import hiding
from journal.markdown.hiding import Aside
from journal.models import Link, Page
from journal.models.page import FOLDER_LENGTH, TEXT_LENGTH, TITLE_LENGTH
from play.forms import ClockForm
from rules.calendars.model import FURTHEST_DAY
from rules.clock import DAY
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


class FolderField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=FOLDER_LENGTH, required=False, **options)

    def to_python(self, value: Any) -> str:
        return folders.tidied(value or "")


class PageForm(EditForm):
    title = forms.CharField(max_length=TITLE_LENGTH)
    folder = FolderField(
        widget=forms.TextInput({"list": "folders", "placeholder": "None, or like Places/North"})
    )
    kind = forms.ChoiceField(choices=Page.Kind, widget=Chips())
    state = forms.ChoiceField(label="The quest is", choices=Page.State, widget=Chips())
    date = DateField(label="Date in the game", help_text="A dated page is on the timeline.")
    body = MarkdownField("Text")
    secret = MarkdownField("", 5, "Players never get this part, whoever can read the page.")
    audience = forms.ChoiceField(label="Who can read it", widget=Chips())
    readers = forms.MultipleChoiceField(label="Chosen players", required=False, widget=ManyChips())
    shared = forms.BooleanField(label="Its readers can edit it", required=False)

    def __init__(self, viewer: Viewer, page: Page, data: Any) -> None:
        names, referee = editing.fields_for(viewer, page), viewer.campaign.system.referee
        # Lazy initial values, since a form that is saved is never rendered.
        super().__init__(data, initial={n: partial(editing.shown, viewer, page, n) for n in names})
        self.page = page
        fields: dict[str, Any] = self.fields
        audiences = {Audience.PUBLIC: "Everyone", Audience.PRIVATE: "Chosen players"}
        if viewer.is_rm:
            audiences[Audience.SECRET] = f"Only the {referee}"
        else:
            audiences[Audience.PRIVATE] = f"You, the {referee} and whoever you choose"
        others = viewer.campaign.members.present().filter(is_rm=False).exclude(pk=viewer.member.pk)
        fields["secret"].label = f"For the {referee} only"
        DateField.pick_from(fields["date"], viewer.campaign)
        fields["audience"].choices = audiences
        fields["readers"].choices = [(member.key, member.name) for member in others]
        self.fields = {name: fields[name] for name in names}
        if "readers" in names:
            # Django's hidden initial cannot carry an empty list through a refused save.
            self.fields["readers_seen"] = forms.CharField(
                initial=" ".join(page.readers), required=False, widget=forms.HiddenInput
            )

    @property
    def unclosed(self) -> dict[str, Aside]:
        """By field, the mark that hides all the rest of the text that is being edited."""
        found = {n: hiding.asides(self[n].initial) for n in Link.Part.values if n in self.fields}
        return {name: every[-1] for name, every in found.items() if every and every[-1].closer}

    def command(self) -> Command:
        typed = dict(self.cleaned_data)
        readers = typed.pop("readers_seen", "").split()
        if not self.page.pk:
            return CreatePage(Draft(**typed))
        seen = {name: self.seen(name) for name in typed if name != "readers"}
        return EditPage(self.page.key, Draft(**seen, readers=readers), Draft(**typed))


class FolderForm(Form):
    path = FolderField(
        label="Its name",
        help_text="Places/North moves it into Places. With no name, its pages go to the top.",
    )


class SearchForm(Form):
    q = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(choices=Page.Kind, required=False)
    folder = FolderField()
    tag = forms.CharField(max_length=200, required=False)
    title = forms.CharField(max_length=TITLE_LENGTH, required=False)
    deleted = forms.SlugField(required=False)
    template = forms.SlugField(required=False)
    day = forms.IntegerField(min_value=-FURTHEST_DAY, max_value=FURTHEST_DAY, required=False)
    linking = forms.CharField(max_length=40, required=False)

    def value(self, name: str) -> str:
        self.is_valid()
        return str(self.cleaned_data.get(name, ""))


class PreviewForm(Form):
    text = MarkdownField("Text")
    folder = FolderField()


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


class ReminderForm(MomentForm):
    text = forms.CharField(label="Remind me that", max_length=200)
    amount = forms.IntegerField(label="In", min_value=1, required=False)
    unit = forms.TypedChoiceField(
        choices=ClockForm.base_fields["unit"].choices,  # type: ignore[attr-defined]
        coerce=int,
        initial=DAY,
    )

    field_order = ["text", "amount", "unit"]

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        amount, moment = data.get("amount"), data.get("moment")
        if self.errors:
            return data
        if bool(amount) == (moment is not None):
            self.add_error("amount", "Say either how long from now, or on what day.")
        else:
            data["due"] = self.campaign.clock + amount * data["unit"] if amount else moment
        return data
