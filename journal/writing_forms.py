"""Forms for Markdown, which two people may be editing at once."""

import re
from collections import Counter
from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from django.utils.text import normalize_newlines

from common.forms import MergingForm, TextField
from journal import merging
from journal.links import Links
from journal.markdown import source
from journal.markdown.budget import TooIntricate
from journal.markdown.digest import digest
from journal.markdown.hiding import Aside
from journal.models.page import TEXT_LENGTH
from rules.refusal import Refusal

MAX_LINES = 10_000


def insist_fits(text: str, length: int = TEXT_LENGTH) -> None:
    if len(text) > length or text.count("\n") >= MAX_LINES:
        raise Refusal(
            f"That is over {length:,} characters or {MAX_LINES:,} lines. "
            "Move part of it to another page."
        )
    if not digest(text).whole:
        raise TooIntricate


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
        if merging.END in value:
            raise forms.ValidationError(
                "Keep what you want of both versions, without the ⟦ marks ⟧."
            )


class WritingForm(MergingForm):
    """Where two people changed one text, it merges their lines."""

    @property
    def unclosed(self) -> dict[str, Aside]:
        """By field, the mark that hides all the rest of the text that is being edited."""
        texts = (name for name, field in self.fields.items() if isinstance(field, MarkdownField))
        found = ((name, source.asides(self.initial[name])) for name in texts)
        return {name: every[-1] for name, every in found if every and every[-1].closer}

    def edit_text(self, name: str, text: str, links: Links) -> None:
        """Links that were in the editor follow whatever has been renamed since it was opened."""
        self.initial[name] = links.editable(text).strip()
        if not self.is_bound:
            return
        data: Any = self.data.copy()  # type: ignore[attr-defined]
        fields = [field for field in (name, self[name].html_initial_name) if field in data]
        typed = {field: normalize_newlines(data[field]) for field in fields}
        if any(len(each) > TEXT_LENGTH or "\0" in each for each in typed.values()):
            return
        seen = typed.get(self[name].html_initial_name, text)
        stale = _names(seen) - _names(self.initial[name])
        for field in fields if stale else ():
            data[field] = links.respelled(typed[field], stale)
        self.data = data

    def clean(self) -> dict[str, Any]:
        super().clean()
        for name, text in list(self.changes.items()):
            is_markdown = isinstance(self.fields[name], MarkdownField)
            if is_markdown and (aside := _swallowing(self.initial[name], text)):
                self.add_error(
                    name,
                    f"The mark at “{aside.first_line}” is not closed, so it would hide what "
                    "follows from the other readers. Close it, or put a \\ before it to show it.",
                )
        return self.cleaned_data

    def _conflict(self, bound: BoundField) -> None:
        field = bound.field
        if not isinstance(field, MarkdownField):
            return super()._conflict(bound)
        seen = field.to_python(self.data.get(bound.html_initial_name)) or ""
        base = "\n".join(seen.split("\n")[:MAX_LINES])
        merged = merging.merge(base, self.cleaned_data[bound.name], bound.initial)
        data = self.data.copy()  # type: ignore[attr-defined]
        data[bound.html_name], data[bound.html_initial_name] = merged.marked(), bound.initial
        self.data = data
        if merged.clashed:
            self.add_error(
                bound.name,
                "Someone changed the same lines while you were writing. Both versions are here, "
                "between ⟦ marks ⟧. Keep what you want of each, and save again.",
            )
            return None
        try:
            self.changes[bound.name] = field.clean(merged.mine)
        except forms.ValidationError as error:
            self.add_error(bound.name, error)
        return None


def _swallowing(old: str, new: str) -> Aside | None:
    """The aside by which a new unclosed mark hides words that readers have now.

    It may be an earlier one than the last, since a stray mark pairs with the next comment's.
    """
    was, now = source.asides(old), source.asides(new)
    if not (now and now[-1].closer):
        return None
    lost = _words(source.without(old, was).text) - _words(source.without(new, now).text)
    lost &= _words(*(each.text for each in now)) - _words(*(each.text for each in was))
    marks = {aside.mark for aside in was}
    hiding = (each for each in now if each.mark not in marks)
    return next((each for each in hiding if lost.keys() & _words(each.text)), None)


def _words(*texts: str) -> Counter[str]:
    return Counter(word for text in texts for word in re.findall(r"\w+", text))


def _names(text: str) -> set[str]:
    return {reference.name for reference in source.references(text, unveiled=True)}
