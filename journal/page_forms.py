from typing import Any

from django import forms

from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.forms import Chips, Form, ManyChips
from journal import asides
from journal.links import Links
from journal.markdown.references import is_linkable
from journal.models import Link, Page
from journal.models.page import FOLDER_LENGTH, TITLE_LENGTH
from journal.writing_forms import MarkdownField, WritingForm


class FolderField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=FOLDER_LENGTH, required=False, **options)

    def to_python(self, value: Any) -> str:
        names = (" ".join(name.split()) for name in (value or "").replace("\\", "/").split("/"))
        return "/".join(name for name in names if name.strip("."))


class PageForm(WritingForm):
    title = forms.CharField(max_length=TITLE_LENGTH)
    folder = FolderField(
        widget=forms.TextInput({"list": "folders", "placeholder": "None, or like Places/North"})
    )
    kind = forms.ChoiceField(choices=Page.Kind, widget=Chips())
    state = forms.ChoiceField(label="The quest is", choices=Page.State, widget=Chips())
    body = MarkdownField("Text")

    def __init__(self, viewer: Viewer, page: Page, data: Any) -> None:
        self.viewer, self.page = viewer, page
        self.links = Links(viewer, page.key, Link.Part.BODY, page.folder)
        initial = forms.model_to_dict(page, [*self.base_fields, "audience", "readers", "shared"])
        super().__init__(data, initial=initial)
        for name in ("folder", "state"):
            if self.is_bound and name not in self.data:
                del self.fields[name]
        referee = viewer.campaign.system.referee
        self.edit_text("body", asides.stripped(viewer, page, page.body), self.links)
        if viewer.is_rm:
            help_text = "Players never get this part, whoever can read the page."
            self.fields["secret"] = MarkdownField(f"For the {referee} only", 5, help_text)
            links = Links(viewer, page.key, Link.Part.SECRET, page.folder)
            self.edit_text("secret", page.secret, links)
        if page.pk is None or page.is_owned_by(viewer):
            self._ask_who_reads(viewer, referee)

    def _ask_who_reads(self, viewer: Viewer, referee: str) -> None:
        audiences = {Audience.PUBLIC: "Everyone", Audience.PRIVATE: "Chosen players"}
        if viewer.is_rm:
            audiences[Audience.SECRET] = f"Only the {referee}"
        else:
            audiences[Audience.PRIVATE] = f"You, the {referee} and whoever you choose"
        self.fields["audience"] = forms.ChoiceField(
            label="Who can read it", choices=audiences, widget=Chips()
        )
        others = viewer.campaign.members.present().filter(is_rm=False).exclude(pk=viewer.member.pk)
        self.fields["readers"] = forms.MultipleChoiceField(
            label="Chosen players",
            choices=[(member.key, member.name) for member in others],
            required=False,
            widget=ManyChips(),
        )
        self.fields["readers_seen"] = forms.CharField(
            initial=" ".join(self.page.readers), required=False, widget=forms.HiddenInput
        )
        self.fields["shared"] = forms.BooleanField(label="Its readers can edit it", required=False)

    def clean(self) -> dict[str, Any]:
        """Readers merge by whom each editor added or took away, so they never conflict."""
        seen = set(self.cleaned_data.pop("readers_seen", "").split())
        if self.page.pk is None:
            self.changes = self.cleaned_data
            return self.cleaned_data
        chosen = self.cleaned_data.pop("readers", None)
        super().clean()
        if chosen is not None:
            readers = (set(self.page.readers) | (set(chosen) - seen)) - (seen - set(chosen))
            if readers != set(self.page.readers):
                self.changes["readers"] = sorted(readers)
        return self.cleaned_data

    def clean_title(self) -> str:
        title = " ".join(self.cleaned_data["title"].split())
        if not is_linkable(title) and title != self.page.title:
            raise forms.ValidationError(
                "A title cannot have | or a lone [ or ], because links use them."
            )
        return title

    def edits(self) -> dict[str, Any]:
        """With all that its editor was not sent put back."""
        edits = dict(self.changes)
        if "body" in edits:
            seen = asides.stripped(self.viewer, self.page, self.page.body)
            body = self.links.unmasked(edits["body"], seen)
            edits["body"] = asides.restored(self.viewer, self.page, body)
        return edits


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
    linking = forms.CharField(max_length=40, required=False)

    def value(self, name: str) -> str:
        self.is_valid()
        return str(self.cleaned_data.get(name, ""))


class PreviewForm(Form):
    text = MarkdownField("Text")
    folder = FolderField()


class StepForm(Form):
    number = forms.IntegerField(min_value=0)
    words = forms.CharField(required=False)
    done = forms.BooleanField(required=False)

    def __init__(self, parts: list[str], data: Any) -> None:
        super().__init__(data)
        self.fields["part"] = forms.ChoiceField(choices=[(part, part) for part in parts])
