from functools import partial
from typing import Any

from django import forms

from campaigns.commands import Command
from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.forms import Chips, EditForm, Form, ManyChips
from journal import editing, folders
from journal.editing import CreatePage, Draft, EditPage
from journal.fields import MarkdownField
from journal.markdown import source
from journal.markdown.hiding import Aside
from journal.models import Link, Page
from journal.models.page import FOLDER_LENGTH, TITLE_LENGTH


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
    body = MarkdownField("Text")
    secret = MarkdownField("", 5, "Players never get this part, whoever can read the page.")
    audience = forms.ChoiceField(label="Who can read it", widget=Chips())
    readers = forms.MultipleChoiceField(label="Chosen players", required=False, widget=ManyChips())
    shared = forms.BooleanField(label="Its readers can edit it", required=False)

    def __init__(self, viewer: Viewer, page: Page, data: Any) -> None:
        names, referee = editing.fields_for(viewer, page), viewer.campaign.system.referee
        # Callables, since a form that is saved is never shown.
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
        found = {n: source.asides(self[n].initial) for n in Link.Part.values if n in self.fields}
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
    linking = forms.CharField(max_length=40, required=False)

    def value(self, name: str) -> str:
        self.is_valid()
        return str(self.cleaned_data.get(name, ""))


class PreviewForm(Form):
    text = MarkdownField("Text")
    folder = FolderField()
