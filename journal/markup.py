"""Markdown outside the journal's pages, such as a game night's recap."""

import re

from django.utils.safestring import SafeString
from django.utils.text import Truncator

from journal.links import Links
from journal.markdown import source
from journal.markdown.digest import digest
from journal.rendering import Rendering

SPECIAL = re.compile(r"[\\`*_\[\]<>#|~&^{]|[%=](?=[%=])|:(?=\S)")


def render(text: str, links: Links) -> SafeString:
    return Rendering(text, links).html()


def opening(text: str, length: int) -> str:
    """The text's first words. A long text is cut before parsing, since lists show many."""
    # Asides go first, or the cut could drop a spoiler's closing mark.
    text = source.public(text)
    start, rest = text[: 10 * length], text[10 * length :]
    return Truncator(digest(start + rest.partition("\n\n")[0]).opening).chars(length)


def literal(text: str) -> str:
    """Markdown that reads as exactly this text."""
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
