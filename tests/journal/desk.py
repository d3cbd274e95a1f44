"""Writing in the journal as a browser does."""

import json
import re
from html.parser import HTMLParser
from io import BytesIO
from urllib.parse import parse_qs, urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from journal.models import Page


def write(person, title, body="", audience="public", **more):
    usual = {"kind": "note", "state": "open"}
    person.does("page-new", title=title, body=body, audience=audience, **usual | more)
    return Page.objects.latest("id")


def picture(size=(60, 40), kind="PNG", mode="RGB", colour=0, **options):
    Image.new(mode, size, colour).save(file := BytesIO(), kind, **options)
    return SimpleUploadedFile(f"map.{kind.lower()}", file.getvalue())


def upload(person, file=None):
    """The new picture's key."""
    response = person.post("image-new", picture=file or picture())
    assert response.status_code == 200, response.content
    return response.content.decode().removeprefix("image:")


class Editor(HTMLParser):
    """An open form, which sends back all that it was given but for what is changed."""

    def __init__(self, person, page, route="page-edit"):
        super().__init__()
        self.person, self.page, self.route = person, page, route
        self._load(person.get(route, page))

    def save(self, **changes):
        """Whether it was saved. If not, the editor now holds the form that came back."""
        response = self.person.post(self.route, self.page, **self.values | changes)
        if response.status_code == 422:
            self._load(response)
            return False
        assert response.status_code in (200, 204)
        self.page.refresh_from_db()
        return True

    def text(self, name="body"):
        return self.values[name][0]

    def _load(self, response):
        self.values, self._area, self.html = {}, None, response.content.decode()
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        is_sent = attrs.get("type") not in ("radio", "checkbox") or "checked" in attrs
        if tag == "textarea":
            self._area = attrs["name"]
        elif tag == "input" and "name" in attrs and is_sent:
            unset = "on" if "checked" in attrs else ""
            self.values.setdefault(attrs["name"], []).append(attrs.get("value", unset))

    def handle_data(self, data):
        if self._area:
            self.values[self._area], self._area = [data.removeprefix("\n")], None


class Taps(HTMLParser):
    """Each thing that can be tapped, by its label or else its words."""

    def __init__(self, person, page, route="page-beside"):
        super().__init__()
        self.person, self.found, self._open = person, [], None
        self.feed(person.get(route, page).content.decode())

    def handle_starttag(self, tag, attrs):
        if "tap" in dict(attrs).get("class", "").split():
            self._open = dict(attrs) | {"words": ""}
            self.found.append(self._open)

    def handle_data(self, data):
        if self._open:
            self._open["words"] += data

    def handle_endtag(self, tag):
        if tag in ("a", "button"):
            self._open = None

    def words(self, kind):
        return [tap["words"].strip() for tap in self.found if tap["class"] == f"tap {kind}"]

    def __getitem__(self, name):
        def names(tap):
            return tap.get("aria-label"), tap.get("aria-description"), tap["words"].strip()

        return next(tap for tap in self.found if name in names(tap))

    def press(self, name, **more):
        tap = self[name]
        values = json.loads(tap["hx-vals"]) | more
        return self.person.client.post(tap["hx-post"], values, headers={"HX-Request": "true"})

    def query(self, name):
        return {k: v for k, [v] in parse_qs(urlsplit(self[name]["href"]).query).items()}


def links_in(person, page, route="page"):
    """The words and address of each link in its text."""
    text = person.read(route, page).partition('class="writing"')[2].partition("</article>")[0]
    return [(words, url) for url, words in re.findall(r'<a href="([^"]*)"[^>]*>(.*?)</a>', text)]
