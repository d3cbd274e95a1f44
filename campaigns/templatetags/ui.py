"""Tags and filters that every template can use."""

from secrets import token_hex
from typing import Any

from django import template
from django.template import defaulttags
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from campaigns import glossary
from campaigns.materials import MATERIALS, Material
from campaigns.navigation import navigation
from campaigns.panels import Panel
from common import glyphs, jinja
from common.es_modules import module_urls
from common.pickers import Shortlist

register = template.Library()

for name, function in jinja.FILTERS.items():
    register.filter(name, function)
register.filter("explained", glossary.explained)
for tag in (jinja.macro, glyphs.bar, glyphs.icon, glyphs.moon_face, navigation):
    register.simple_tag(tag)


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, label: str, name: str, *args: object) -> SafeString:
    url, request = reverse(name, args=args), context.get("request")
    match = getattr(request, "resolver_match", None)
    here = request and match and match.url_name == name and request.path.startswith(url)
    return format_html(
        '<a href="{}"{}>{}</a>', url, SafeString(' aria-current="page"' if here else ""), label
    )


@register.simple_tag
def module(name: str) -> SafeString:
    """An ES module's script tag. Its imports are preloaded, to save a round trip for each level."""
    url, *imported = module_urls(name)
    links = format_html_join("", '<link rel="modulepreload" href="{}">', zip(imported))
    return format_html('<script type="module" src="{}"></script>{}', url, links)


@register.simple_tag
def material(slug: str) -> Material:
    return MATERIALS[slug]


@register.simple_tag
def panel(shown: Panel) -> SafeString:
    """A panel, inside the element that live updates look for."""
    return format_html(
        '<div id="{}" data-version="{}">{}</div>', shown.id, shown.version, shown.html
    )


@register.simple_block_tag
def picker(content: SafeString, offered: Shortlist[Any]) -> SafeString:
    """A search box for the `data-row`s inside, if they are only some of their list."""
    if not offered.searches:
        return content
    return render_to_string("forms/picker.html#frame", {"list": offered, "content": content})


@register.simple_tag(takes_context=True)
def csrf_token(context: template.Context) -> SafeString:
    """Django's tag, and with it a one-time key, so that no form can lack one."""
    token = defaulttags.CsrfTokenNode().render(context)
    return format_html('{}<input type="hidden" name="once" value="{}">', token, token_hex(16))
