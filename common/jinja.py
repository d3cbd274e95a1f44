"""Panels are drawn by Jinja. A roll draws a dozen, and Django's engine takes twice as long.

Pages and forms, which need a request, are Django templates. They reach a macro with `{% macro %}`.
"""

import html
import re
from collections.abc import Callable, Hashable
from functools import cache, lru_cache, partial
from typing import Any
from urllib.parse import quote

import jinja2
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template import Engine, defaultfilters
from django.template.utils import get_app_template_dirs
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString
from markupsafe import Markup

from common import glyphs
from rules import clock, things, words

INDENT = re.compile(r"^ +", re.MULTILINE)
LONE_TAG = re.compile(
    r"^({% (?:if|elif|else|endif|for|endfor|set|from) [^%\n]*)(?<!-)%}\n", re.MULTILINE
)
STAND_IN = "1234567890"

# Both engines have these.
FILTERS: dict[str, Any] = {
    "by_name": things.by_name,
    "dice": lambda number: words.count(number, "die", "dice"),
    "game_date": clock.date,
    "listed": words.listed,
    "minus": words.minus,
    "percent": words.percent,
    "signed": words.signed,
}


class _Loader(jinja2.BaseLoader):
    """From Django's own folders."""

    def get_source(self, environment: jinja2.Environment, template: str) -> Any:
        folders = [*Engine.get_default().dirs, *get_app_template_dirs("templates")]
        source, *rest = jinja2.FileSystemLoader(folders).get_source(environment, template)
        # Indentation and blank lines would be a fifth of all that is sent down a socket.
        return LONE_TAG.sub("\\1\n%}", INDENT.sub("", source)), *rest


class _Context(jinja2.runtime.Context):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Nothing of ours asks to be given the context, and looking took a sixth of the time."""
        kwargs.pop("_block_vars", None)
        kwargs.pop("_loop_vars", None)
        return function(*args, **kwargs)


class _Template(jinja2.Template):
    @classmethod
    def from_code(cls, *args: Any, **kwargs: Any) -> jinja2.Template:
        template = super().from_code(*args, **kwargs)
        template.root_render_func.__globals__["escape"] = _escape
        return template


def _escape(value: Any) -> str:
    """As Django spells it, and without the wrapping that is a sixth of Jinja's time."""
    if type(value) is str:
        return value if value.isalnum() else html.escape(value)
    return value if isinstance(value, (Markup, SafeString)) else html.escape(str(value))


class _Environment(jinja2.Environment):
    context_class, template_class = _Context, _Template

    def make_globals(self, d: Any) -> dict[str, Any]:
        """Jinja's own would be a ChainMap, which is slow to copy at every import."""
        return self.globals


@cache
def environment() -> jinja2.Environment:
    made = _Environment(
        loader=_Loader(), autoescape=True, auto_reload=settings.DEBUG, cache_size=-1
    )
    made.globals = {
        "bar": glyphs.bar,
        "icon": glyphs.icon,
        "remembered": _remembered,
        "static": static,
        "url": _url,
    }
    made.filters |= FILTERS | {
        "capfirst": lambda text: text[:1].upper() + text[1:],
        "date": lambda at, style: defaultfilters.date(timezone.localtime(at), style),
        "drawn": glyphs.drawn,
        "intcomma": intcomma,
        "pluralize": defaultfilters.pluralize,
        "quoted": partial(quote, safe=""),
        "spoken": glyphs.spoken,
        "topic_icon": glyphs.topic_icon,
    }
    return made


def draw(template: str, **values: Any) -> SafeString:
    return SafeString(environment().get_template(template).render(values).strip())


def macro(address: str, *args: Any, **kwargs: Any) -> SafeString:
    """`address` is a template's name and a macro's, with `#` between."""
    template, _, name = address.partition("#")
    found = getattr(environment().get_template(template).module, name)
    return SafeString(found(*args, **kwargs))


def _url(route: str, *keys: object) -> str:
    """Its arguments are ids, keys and fields' names, which need no quoting."""
    return _pattern(route, len(keys)).format(*keys)


@cache
def _pattern(route: str, count: int) -> str:
    """`reverse` is too slow for the hundred addresses in a table's panels."""
    return reverse(route, args=[STAND_IN] * count).replace(STAND_IN, "{}")


@lru_cache(maxsize=2048)
def _remembered(imported: Callable[..., str], *args: Hashable) -> str:
    """For a row that most viewers see alike. An imported macro sees only its arguments."""
    return imported(*args)
