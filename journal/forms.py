from datetime import UTC, datetime, timedelta
from datetime import timezone as fixed_zone
from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from django.utils import timezone

from campaigns.forms import Chips, Form, ManyChips, MergingForm, TextField
from campaigns.models import Audience
from campaigns.viewer import Viewer
from journal import images, merging
from journal.links import Links
from journal.models import Page
from journal.models.page import TEXT_LENGTH
from rules.refusal import Refusal

# Comparing two texts takes time that grows faster than their lines do.
MAX_LINES = 1500
MINUTES_IN_DAY = 24 * 60


class MarkdownField(TextField):
    def __init__(self, label: str, rows: int = 14, help_text: str = "") -> None:
        widget = forms.Textarea(attrs={"rows": rows, "class": "markdown"})
        super().__init__(label=label, help_text=help_text, required=False, widget=widget)

    def validate(self, value: str) -> None:
        # No `max_length`: with one, browsers silently drop the end of what is pasted.
        if len(value) > TEXT_LENGTH or value.count("\n") >= MAX_LINES:
            raise forms.ValidationError(
                f"That is over {TEXT_LENGTH:,} characters or {MAX_LINES:,} lines. "
                "Move part of it to another page."
            )
        if merging.THEIRS in value:
            raise forms.ValidationError(
                "Keep what you want of both versions, without the ⟦ marks ⟧."
            )


class WritingForm(MergingForm):
    """Where two people changed one text, it merges their lines."""

    def _conflict(self, bound: BoundField) -> None:
        field = bound.field
        if not isinstance(field, MarkdownField):
            return super()._conflict(bound)
        seen = field.to_python(self.data.get(bound.html_initial_name)) or ""
        base = "\n".join(seen.split("\n")[:MAX_LINES])
        merged = merging.merge(base, self.cleaned_data[bound.name], bound.initial)
        data = self.data.copy()  # type: ignore[attr-defined]
        data[bound.html_name], data[bound.html_initial_name] = merged.text, bound.initial
        self.data = data
        if merged.clashed:
            self.add_error(
                bound.name,
                "Someone changed the same lines while you were writing. Both versions are here, "
                "between ⟦ marks ⟧. Keep what you want of each, and save again.",
            )
            return None
        try:
            self.changes[bound.name] = field.clean(merged.text)
        except forms.ValidationError as error:
            self.add_error(bound.name, error)
        return None


class PageForm(WritingForm):
    title = forms.CharField(max_length=100)
    kind = forms.ChoiceField(choices=Page.Kind, widget=Chips())
    body = MarkdownField("Text")

    def __init__(self, viewer: Viewer, page: Page, data: Any) -> None:
        self.page, self.links = page, Links(viewer)
        initial = forms.model_to_dict(page) | {"body": self.links.masked(page.body)}
        super().__init__(data, initial=initial)
        referee = viewer.campaign.system.referee
        if viewer.is_rm:
            help_text = "Players never get this part, whoever can read the page."
            self.fields["secret"] = MarkdownField(f"For the {referee} only", 5, help_text)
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
        if set(title) & set("[]|"):
            raise forms.ValidationError("A title cannot have [, ] or |, because links use them.")
        return title

    def edits(self) -> dict[str, Any]:
        edits = dict(self.changes)
        if "body" in edits:
            edits["body"] = self.links.unmasked(edits["body"], self.page.body)
        return edits


class RecapForm(WritingForm):
    title = forms.CharField(label="A title, if you like", max_length=100, required=False)
    recap = MarkdownField("Recap", 10, "Every player can read this. It is Markdown.")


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


class DateForm(Form):
    date = WallClockField(label="When", help_text="Everyone sees it in their own time zone.")
    # Minutes ahead of UTC on that date, from the browser. Without it, the server's zone applies.
    offset = forms.IntegerField(
        min_value=1 - MINUTES_IN_DAY,
        max_value=MINUTES_IN_DAY - 1,
        required=False,
        widget=forms.HiddenInput,
    )

    def clean(self) -> dict[str, Any]:
        date, offset = self.cleaned_data.get("date"), self.cleaned_data.get("offset")
        if date:
            zone = None if offset is None else fixed_zone(timedelta(minutes=offset))
            self.cleaned_data["date"] = date = timezone.make_aware(date, zone)
            if date < timezone.now():
                self.add_error("date", "That time has passed.")
            elif date > timezone.now() + timedelta(days=2 * 365):
                self.add_error("date", "That is over two years away. Check the year.")
        return self.cleaned_data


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


class SearchForm(Form):
    q = forms.CharField(max_length=200, required=False)
    kind = forms.ChoiceField(choices=Page.Kind, required=False)

    def value(self, name: str) -> str:
        self.is_valid()
        return str(self.cleaned_data.get(name, ""))


class PreviewForm(Form):
    text = MarkdownField("Text")
