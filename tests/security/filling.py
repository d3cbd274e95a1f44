"""Filling in whatever form a page has, as someone in a hurry would."""

from datetime import timedelta
from html.parser import HTMLParser

from django.utils import timezone

from tests.cast import PASSWORD


class Filled(HTMLParser):
    """`values` is what a browser would send. `typed` names the fields that take typing."""

    def __init__(self, html):
        super().__init__()
        self.values, self.typed, self._select, self._area = {}, set(), None, None
        self.feed(html)
        self.values.pop("csrfmiddlewaretoken", None)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, value, kind = attrs.get("name"), attrs.get("value") or "", attrs.get("type", "text")
        if tag == "option" and self._select:
            name, required = self._select
            lacking = name not in self.values or (required and self.values[name] == [""])
            if "selected" in attrs or lacking:
                self.values[name] = [value]
        elif not name:
            return
        elif tag == "select":
            self._select = name, "required" in attrs
        elif tag == "textarea":
            self._area, self.values[name] = name, [""]
            self.typed.add(name)
        elif tag == "input" and kind == "radio":
            if "checked" in attrs or name not in self.values:
                self.values[name] = [value]
        elif tag == "input" and kind == "checkbox":
            self.values.setdefault(name, []).extend([value or "on"] if "checked" in attrs else [])
        elif tag == "input" and kind != "file":
            self.values[name] = [value or (_example(kind, attrs) if "required" in attrs else "")]
            if kind != "hidden":
                self.typed.add(name)

    def handle_data(self, data):
        if self._area:
            self.values[self._area] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        self._area = None
        if tag == "select":
            self._select = None


def _example(kind, attrs):
    return {
        "number": str(max(1, int(attrs.get("min", 1)))) if kind == "number" else "",
        "password": PASSWORD,
        "datetime-local": f"{timezone.now() + timedelta(days=7):%Y-%m-%dT%H:%M}",
    }.get(kind, "Tam")
