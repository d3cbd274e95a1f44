"""Markdown, with links and pictures that belong to the campaign. HTML in it stays text."""

import re

from django.utils.safestring import SafeString
from django.utils.text import Truncator

from campaigns.models.tracked import KEY_LENGTH
from journal.links import Links
from journal.markdown import source
from journal.markdown.digest import digest
from journal.rendering import Rendering

IMAGE = re.compile(rf"image:([a-z0-9]{{{KEY_LENGTH}}})")
SPECIAL = re.compile(r"[\\`*_\[\]<>#|~&^{]|[%=](?=[%=])|:(?=\S)")


def render(text: str, links: Links) -> SafeString:
    """For a text that is no page's, such as a recap."""
    return Rendering(text, links).html()


def opening(text: str, length: int) -> str:
    """Its first words. A long text is cut first, since lists show many of these."""
    # Otherwise the cut could drop a spoiler's closing mark.
    text = source.without(text, source.asides(text)).text
    start, rest = text[: 10 * length], text[10 * length :]
    return Truncator(digest(start + rest.partition("\n\n")[0]).opening).chars(length)


def literal(text: str) -> str:
    """Markdown that reads as exactly this text."""
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))
