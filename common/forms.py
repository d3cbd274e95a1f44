"""Base forms, shared fields, and helpers for the views that show forms."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django import forms
from django.forms.boundfield import BoundField
from django.http import HttpRequest, QueryDict
from django.utils.text import Truncator, normalize_newlines
from django.views.decorators.http import require_http_methods

from rules.refusal import Refusal

FormT = TypeVar("FormT", bound=forms.BaseForm)

# In place of Django's "Ensure this value is…".
LIMITS = {
    "min_value": "Give %(limit_value)s or more.",
    "max_value": "Give %(limit_value)s or less.",
    "max_length": "That has %(show_value)s characters, and %(limit_value)s is the most.",
}

# 1.250 is one and a quarter in London, and over a thousand in Berlin.
AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")

form_page = require_http_methods(["GET", "HEAD", "POST"])


@contextmanager
def refusals_on(form: forms.BaseForm) -> Iterator[None]:
    """Catch a refusal, and show it as the form's error."""
    try:
        yield
    except Refusal as refusal:
        form.add_error(None, str(refusal))


def posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def verb(request: HttpRequest) -> str:
    """Which of a form's buttons was pressed. Overruling sends the refused one again."""
    return request.POST.get("verb") or request.POST.get("overrule", "")


def removing(request: HttpRequest) -> bool:
    return verb(request) == "remove"


def submitted(request: HttpRequest, form: forms.BaseForm) -> bool:
    return request.method == "POST" and form.is_valid()


def previewed(request: HttpRequest, build: Callable[..., FormT]) -> FormT:
    """A form that is bound even in a GET, so that its odds can be shown before it is sent.

    The query string gives initial values or, with `preview`, the whole form as it now stands.
    """
    if request.method == "POST":
        return build(data=request.POST)
    if "preview" in request.GET:
        return build(data=request.GET)
    data = QueryDict(mutable=True)
    for field in build():
        value = request.GET.getlist(field.name) or field.value()
        if value is not None:
            data.setlist(field.html_name, _as_list(value))
    return build(data=data)


class Form(forms.Form):
    """Fields named in `folded` are rare options, which the page keeps out of the way."""

    folded: tuple[str, ...] = ()
    fold_label = "More options"

    def full_clean(self) -> None:
        for field in self.fields.values():
            field.error_messages = {**LIMITS, **field.error_messages}
        super().full_clean()
        # Django would read 1.000 as 1.
        for name, field in self.fields.items() if self.is_bound else ():
            typed = type(field) is forms.IntegerField and self.data.get(self.add_prefix(name))
            if typed and AMBIGUOUS.fullmatch(str(typed)):
                self.errors.pop(name, None)
                self.add_error(name, ambiguous(typed))

    def usual_fields(self) -> list[BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.folded]

    def folded_fields(self) -> list[BoundField]:
        return [field for field in self.visible_fields() if field.name in self.folded]

    def has_field_errors(self) -> bool:
        """A form that was only refused still has values from which to show the odds."""
        return not self.errors.keys().isdisjoint(self.fields)

    def unfold(self) -> bool:
        typed = self.changed_data if self.is_bound else []
        return any(f.errors or (f.data and f.name in typed) for f in self.folded_fields())


class TextField(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 4})

    def to_python(self, value: Any) -> str | None:
        return super().to_python(normalize_newlines(value or ""))


class Chips(forms.RadioSelect):
    """A short row of choices, or a row for each group of them."""

    template_name = "forms/chips.html"

    def __init__(self) -> None:
        super().__init__(attrs={"class": "chips"})


class SubmitChips(Chips):
    """Each choice is a button that sends the form."""

    template_name = "forms/submit_chips.html"


class ManyChips(forms.CheckboxSelectMultiple):
    def __init__(self) -> None:
        super().__init__(attrs={"class": "chips"})


class EditForm(Form):
    """Posts each field's initial value too, so that concurrent edits can be detected."""

    def __getitem__(self, name: str) -> BoundField:
        self.fields[name].show_hidden_initial = True
        return super().__getitem__(name)

    def seen(self, name: str) -> Any:
        return self.fields[name].to_python(self._posted_initial(name))

    def _posted_initial(self, name: str) -> Any:
        widget = self.fields[name].hidden_widget()
        return widget.value_from_datadict(self.data, self.files, self[name].html_initial_name)

    def reject(self, name: str, reason: str, typed: Any, stored: Any) -> None:
        """Show a conflict. `stored` becomes the initial value, so saving again overwrites it."""
        self.add_error(name, reason)
        data = self.data.copy()  # type: ignore[attr-defined]
        data.setlist(self[name].html_name, _as_list(typed))
        data.setlist(self[name].html_initial_name, _as_list(stored))
        self.data = data


class MergingForm(EditForm):
    """Its `changes` are only what its user changed, so two people's edits to one thing both hold.

    `initial` is what is stored now. Where someone else changed the same field meanwhile, the form
    says so and keeps what was typed.
    """

    def clean(self) -> dict[str, Any]:
        self.changes = {}
        for name, value in list(self.cleaned_data.items()):
            field, bound = self.fields[name], self[name]
            if not field.has_changed(bound.initial, bound.data):
                continue
            if not field.has_changed(bound.initial, self._posted_initial(name)):
                self.changes[name] = value
            elif field.has_changed(self.seen(name), bound.data):
                stored = _as_list(field.prepare_value(bound.initial))
                now = ["" if each is None else str(each) for each in stored]
                labels = dict(getattr(field, "choices", ()))
                words = ", ".join(str(labels.get(each, each)) for each in now)
                self.reject(name, changed_meanwhile(words), bound.data, now)
        return self.cleaned_data


def ambiguous(number: str) -> forms.ValidationError:
    digits = re.sub(r"[.,]", "", number)
    return forms.ValidationError(
        f"The mark in {number} may be for thousands or for decimals. "
        f"Write a whole number without it, such as {digits}."
    )


def changed_meanwhile(now: str) -> str:
    return (
        f"Someone changed this to “{Truncator(now).chars(2000)}” while you were editing. "
        "Save again to replace that with yours."
    )


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
