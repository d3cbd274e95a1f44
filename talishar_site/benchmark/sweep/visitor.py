"""Sends attempts to the site within this process, as one member of one world."""

import re
from html import unescape
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from django.conf import settings
from django.core.files.base import ContentFile
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from talishar_site.benchmark.sweep import examples
from talishar_site.benchmark.sweep.attempts import Attempt
from talishar_site.benchmark.sweep.forms import Filled
from talishar_site.benchmark.sweep.world import Role, World

URLENCODED = "application/x-www-form-urlencoded"
REASON = re.compile(r'(?:errorlist|role="alert")[^>]*>(?:<li>)?\s*([^<]+)')
PICTURE_FIELD = re.compile(r'<input type="file" name="(\w+)"[^>]*accept="image')


class Request(NamedTuple):
    method: str
    url: str
    body: bytes = b""
    content_type: str = URLENCODED


class Answer(NamedTuple):
    status: int
    body: bytes
    is_download: bool
    is_text: bool

    @property
    def text(self) -> str:
        return self.body.decode() if self.is_text and not self.is_download else ""

    @property
    def reason(self) -> str:
        said = REASON.findall(self.text)[:1] if b"<" in self.body else [self.text]
        return unescape(" ".join([str(self.status), *said]).strip())[:120]


class Visitor:
    def __init__(self, world: World, role: Role) -> None:
        self.world, self.role = world, role
        self._client = Client(raise_request_exception=False, headers={"HX-Request": "true"})
        user = world.seats[role].user
        assert user
        self._client.force_login(user, settings.AUTHENTICATION_BACKENDS[-1])
        self.session = self._client.cookies[settings.SESSION_COOKIE_NAME].value

    def prepare(self, attempt: Attempt) -> Request:
        """For a POST, this opens its form."""
        resolve = self.world.resolve
        url = reverse(attempt.route, kwargs=resolve(attempt.parameters))
        url += f"?{urlencode(resolve(attempt.query))}" if attempt.query else ""
        if attempt.method == "GET":
            return Request("GET", url)
        if attempt.method == "command":
            fields = msgspec.json.encode(resolve(attempt.fields))
            return Request("POST", url, urlencode({"fields": fields}).encode())
        form = self.send(Request("GET", url))
        values = self._filled(attempt, form)
        if pictures := PICTURE_FIELD.findall(form.text):
            values |= {name: ContentFile(examples.picture(), "map.webp") for name in pictures}
            return Request("POST", url, encode_multipart(BOUNDARY, values), MULTIPART_CONTENT)
        return Request("POST", url, urlencode(values, doseq=True).encode())

    def send(self, request: Request) -> Answer:
        """Each request has the same cookies, even after one that signs out."""
        self._client.cookies.clear()
        self._client.cookies[settings.SESSION_COOKIE_NAME] = self.session
        response = self._client.generic(*request)
        is_download = response.get("Content-Disposition", "").startswith("attachment")
        is_text = response.get("Content-Type", "").startswith(("text/", "application/json"))
        return Answer(response.status_code, response.getvalue(), is_download, is_text)

    def _filled(self, attempt: Attempt, form: Answer) -> dict[str, Any]:
        """With no form to go by, one that is eager sends all that there are examples of."""
        values: dict[str, Any] = dict(Filled(form.text).values) if form.status == 200 else {}
        values.pop("once", None)
        blank = [name for name in values if not any(values[name])] if values else examples.BY_NAME
        for name in {*examples.names_for(attempt.route), *(blank if attempt.eager else ())}:
            found = filter(self.world.knows, examples.named(name, attempt.route))
            if isinstance(example := self.world.resolve(next(found, None)), str | int):
                values[name] = example
        return {name: value for name, value in values.items() if " " not in name}
