"""A panel's HTML in sections, so that a screen is sent only those that it lacks.

Any large enough container is a section, and a hash of its HTML is its version. Where a screen has
one already, it is sent an empty `<template>` of that version, which `updates.js` fills in.
"""

import re
from base64 import urlsafe_b64encode
from hashlib import sha256
from typing import NamedTuple

TAGS = re.compile(r"<(/?)(?:section|header|details|form|ul|ol|li|p)\b[^<>]*>")
SHORTEST = 150  # For a shorter section, the version would cost more than it saves.


class Section(NamedTuple):
    start: int
    opened: int  # Where its opening tag ends.
    end: int
    version: str


class Divided(NamedTuple):
    html: str
    sections: list[Section]  # In order of their start.

    @property
    def versions(self) -> str:
        return ".".join(section.version for section in self.sections)

    def beyond(self, had: str = "") -> str:
        """The HTML, with a placeholder for each section whose version is in `had`."""
        html, known, pieces, done = self.html, set(had.split(".")), [], 0
        for start, opened, end, version in self.sections:
            if start < done:
                continue
            if version in known:
                pieces += [html[done:start], f"<template data-same={version}></template>"]
                done = end
            else:
                pieces += [html[done : opened - 1], f" data-section={version}>"]
                done = opened
        return "".join([*pieces, html[done:]])


def divided(html: str) -> Divided:
    sections, around = [], []
    for tag in TAGS.finditer(html):
        if not tag[1]:
            around.append(tag.span())
        elif around:
            (start, opened), end = around.pop(), tag.end()
            if end - start >= SHORTEST:
                digest = sha256(html[start:end].encode()).digest()[:6]
                sections.append(Section(start, opened, end, urlsafe_b64encode(digest).decode()))
    # With a tag left open, a browser might not nest them as we have.
    return Divided(html, [] if around else sorted(sections))
