"""Choosing from a list too long to send: a page holds a few of its rows, and a box finds others.

`static/js/picker.js` searches by asking for the same page again, with a header that says what is
wanted. So a picker needs no route, and offers only what its form would take from that viewer.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from html import unescape
from typing import Any, Generic, NamedTuple, TypeVar, cast
from urllib.parse import parse_qsl

from django import forms
from django.http import HttpRequest
from django.utils.choices import flatten_choices
from django.utils.datastructures import MultiValueDict
from django.utils.functional import cached_property
from django.utils.html import strip_tags
from django.utils.safestring import SafeString

from rules.names import fold

SHORT = 60  # A list of up to this many is sent whole.
SHOWN = 24
LONGEST_SEARCH = 100

T = TypeVar("T")

_asked: ContextVar[str] = ContextVar("asked", default="")


@contextmanager
def answering(request: HttpRequest) -> Iterator[None]:
    token = _asked.set(request.headers.get("Picking", ""))
    try:
        yield
    finally:
        _asked.reset(token)


@dataclass
class Shortlist(Generic[T]):
    name: str
    rows: list[T]
    more: int = 0
    searches: bool = True


def shortlist(
    name: str, rows: dict[str, T], words: Callable[[T], str], held: Iterable[str] = ()
) -> Shortlist[T]:
    """The rows that are `held` and the first of the rest, or else those that a search asks for."""
    asked = parse_qsl(_asked.get(), keep_blank_values=True)
    found, typed = list(rows), ""
    if ("picker", name) in asked:
        held = [value for part, value in asked if part == "row"]
        typed = fold(dict(asked).get("q", "")[:LONGEST_SEARCH])
    first = [key for key in dict.fromkeys(held) if key in rows]
    if typed:
        found = _matching(typed, {key: fold(words(row)) for key, row in rows.items()})
        first = [key for key in first if key in found]
    rest = [key for key in found if key not in first]
    return Shortlist(name, [rows[key] for key in first + rest[:SHOWN]], len(rest[SHOWN:]))


def _matching(typed: str, texts: dict[str, str]) -> list[str]:
    """Keys with every word, best first: "sword" finds Sword, Swordfish, Long sword, Broadsword."""
    found = [key for key, text in texts.items() if all(word in text for word in typed.split())]
    tests = (f"{typed} ", typed)
    return sorted(
        found,
        key=lambda key: (
            [not f"{texts[key]} ".startswith(start) for start in tests],
            f" {typed}" not in texts[key],
        ),
    )


class Option(NamedTuple):
    value: str
    label: str
    group: str

    def words(self) -> str:
        marked_up = isinstance(self.label, SafeString)
        label = unescape(strip_tags(self.label.replace("<", " <"))) if marked_up else self.label
        return f"{label} {self.group}"


class Picker(forms.RadioSelect):
    """One choice from a list of any length."""

    template_name = "forms/picker.html"

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        options = {option.value: option for option in self._options()}
        chosen = self.chosen(value)
        offered = shortlist(name, options, Option.words, chosen)
        return {
            "list": offered,
            "type": self.input_type,
            "rows": [(o, o.value in chosen, chosen.get(o.value)) for o in offered.rows],
        }

    def chosen(self, value: Any) -> dict[str, Any]:
        return dict.fromkeys(self.format_value(value) or ())

    def _options(self) -> Iterator[Option]:
        for value, label in self.choices:
            if isinstance(label, list | tuple):
                yield from (Option(str(key), text, value) for key, text in label)
            elif value != "" or not self.is_required:
                yield Option(str(value), cast(str, label), "")


class Select(forms.Select):
    """Drawn as a `Picker` if its list, which is not worked out until then, proves to be long."""

    @cached_property
    def use_fieldset(self) -> bool:  # type: ignore[override]
        return sum(1 for _ in flatten_choices(self.choices)) > SHORT

    def render(self, *args: Any, **kwargs: Any) -> SafeString:
        if not self.use_fieldset:
            return super().render(*args, **kwargs)
        picker = Picker(choices=self.choices)
        picker.is_required = self.is_required
        return picker.render(*args, **kwargs)


class ChipPicker(Picker):
    """Many short names in little height."""

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"compact": True}


class ManyPicker(Picker, forms.CheckboxSelectMultiple):
    input_type = "checkbox"


class CountingPicker(ManyPicker):
    """Its value is what was typed as the quantity of each choice."""

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        return super().get_context(name, value, attrs) | {"counts": True}

    def chosen(self, value: Any) -> dict[str, Any]:
        return dict(value or {})

    def value_from_datadict(self, data: Any, files: Any, name: str) -> dict[str, str]:
        sent = data.getlist(name) if isinstance(data, MultiValueDict) else data.get(name, ())
        return {key: data.get(f"{name}:{key}", "") for key in sent}
