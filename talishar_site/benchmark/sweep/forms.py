"""Filling in whatever form a page has, as someone in a hurry would."""

from collections.abc import Iterable
from datetime import timedelta
from html.parser import HTMLParser

from django.utils import timezone

PASSWORD = "salt-and-iron"

Attributes = dict[str, str]


class Filled(HTMLParser):
    """`values` is what a browser would send. `typed` names the fields that take typing."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.values: dict[str, list[str]] = {}
        self.typed: set[str] = set()
        self._select: tuple[str, bool] | None = None
        self._area = ""
        self.feed(html)
        self.values.pop("csrfmiddlewaretoken", None)

    def handle_starttag(self, tag: str, attrs: Iterable[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "option" and self._select:
            self._option(*self._select, given)
        elif not (name := given.get("name")):
            return
        elif tag == "select":
            self._select = name, "required" in given
        elif tag == "textarea":
            self._area, self.values[name] = name, [""]
            self.typed.add(name)
        elif tag == "input":
            self._input(name, given)

    def handle_data(self, data: str) -> None:
        if self._area:
            self.values[self._area] = [data.removeprefix("\n")]

    def handle_endtag(self, tag: str) -> None:
        self._area = ""
        if tag == "select":
            self._select = None

    def _option(self, name: str, required: bool, given: Attributes) -> None:
        lacking = name not in self.values or (required and self.values[name] == [""])
        if "selected" in given or lacking:
            self.values[name] = [given.get("value", "")]

    def _input(self, name: str, given: Attributes) -> None:
        kind, value = given.get("type", "text"), given.get("value", "")
        if kind == "radio":
            if "checked" in given or name not in self.values:
                self.values[name] = [value]
        elif kind == "checkbox":
            self.values.setdefault(name, []).extend([value or "on"] if "checked" in given else [])
        elif kind != "file":
            self.values[name] = [value or (_example(kind, given) if "required" in given else "")]
            if kind != "hidden":
                self.typed.add(name)


def _example(kind: str, given: Attributes) -> str:
    match kind:
        case "number":
            return str(max(1, int(given.get("min", 1))))
        case "password":
            return PASSWORD
        case "datetime-local":
            return f"{timezone.now() + timedelta(days=7):%Y-%m-%dT%H:%M}"
    return "1" if given["name"] == "amount" else "Tam"
