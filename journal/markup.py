"""Markdown, with links and images that belong to the campaign. HTML in it stays text."""

import re
from collections.abc import Sequence
from typing import Any

import nh3
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import Truncator
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from campaigns.models.tracked import KEY_LENGTH
from journal.links import LINK, Links, label_of

IMAGE = re.compile(rf"image:([a-z0-9]{{{KEY_LENGTH}}})")
ORDINARY_LINK = re.compile(r"(!?)\[([^\[\]\n]*)\]\([^()\n]*\)")
MARKS = re.compile(r"(?<!\\)[*`~|]+|-{3,}|^[ \t]*(?:[#>]+|[-+] )|\\(?=\W)", re.MULTILINE)
HEADING = re.compile(r"^#+ .*", re.MULTILINE)
SPECIAL = re.compile(r"[\\`*_\[\]<>#|~&]|:(?=\S)")


def render(text: str, links: Links) -> SafeString:
    html = _markdown.render(text, {"links": links})
    return SafeString(_cleaner.clean(html))


def plain(text: str) -> str:
    """Roughly the words that a reader sees, without the cost of parsing. No link's target stays."""
    text = LINK.sub(label_of, text)
    text = ORDINARY_LINK.sub(lambda link: "" if link[1] else link[2], text)
    return " ".join(MARKS.sub("", text).split())


def opening(text: str, length: int) -> str:
    """Its first words, without headings, which read badly when run together with their text."""
    return Truncator(plain(HEADING.sub("", text))[: 2 * length]).chars(length)


def literal(text: str) -> str:
    """Markdown that reads as exactly this text."""
    return SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _parse_link(state: StateInline, silent: bool) -> bool:
    if not (link := LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.content, token.info = label_of(link), link["name"].strip()
    state.pos = link.end()
    return True


def _link(_: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    links, name, label = env["links"], tokens[index].info, tokens[index].content
    if target := links.find(name):
        return format_html('<a href="{}">{}</a>', target.url, label)
    if not links.viewer.is_rm:
        return format_html("{}", label)
    new = reverse("page-new", args=[links.viewer.campaign.pk], query={"title": name})
    return format_html('<a class="unwritten" href="{}" title="Not written yet">{}</a>', new, label)


def _image(_: RendererHTML, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    source, words = str(tokens[index].attrs["src"]), plain(tokens[index].content)
    if not (own := IMAGE.fullmatch(source)):
        # Pages load nothing from other sites.
        return format_html('<a href="{}">{}</a>', source, words or source)
    url = reverse("image", args=[env["links"].viewer.campaign.pk, own[1]])
    return format_html('<a href="{0}"><img src="{0}" alt="{1}"></a>', url, words or "A picture")


def _demote_headings(state: StateCore) -> None:
    """The page's title is its one h1."""
    for token in state.tokens:
        if token.tag == "h1":
            token.tag = "h2"


_markdown = MarkdownIt("commonmark", {"html": False, "breaks": True})
_markdown.enable(["table", "strikethrough"])
_markdown.inline.ruler.before("link", "wikilink", _parse_link)
_markdown.core.ruler.push("demote_headings", _demote_headings)
_markdown.add_render_rule("wikilink", _link)
_markdown.add_render_rule("image", _image)

_cleaner = nh3.Cleaner(
    attributes={"a": {"href", "title"}, "img": {"src", "alt"}, "ol": {"start"}},
    allowed_classes={"a": {"unwritten"}},
    url_schemes={"http", "https", "mailto"},
)
