"""Panels are drawn by Jinja. A roll draws a dozen, and Django's engine took four times as long.

Pages and forms, which need a request, are Django templates. They reach a macro with `{% macro %}`.
"""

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

from campaigns import glyphs
from rules import _things, clock, words

INDENT = re.compile(r"^ +", re.MULTILINE)

# Both engines have these.
FILTERS: dict[str, Any] = {
    "as_key": lambda key: key + _things.MARK,  # For a field that would also take a name.
    "by_name": _things.by_name,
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
        # Indentation would be a fifth of all that is sent down a socket.
        return INDENT.sub("", source), *rest


class _Context(jinja2.runtime.Context):
    def call(self, function: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Nothing of ours asks to be given the context, and looking took a sixth of the time."""
        kwargs.pop("_block_vars", None)
        kwargs.pop("_loop_vars", None)
        return function(*args, **kwargs)


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=_Loader(),
        autoescape=True,
        auto_reload=settings.DEBUG,
    )
    made.context_class = _Context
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
    return _as_django_would(environment().get_template(template).render(values).strip())


def macro(address: str, *args: Any, **kwargs: Any) -> SafeString:
    """`address` is a template's name and a macro's, with `#` between."""
    template, _, name = address.partition("#")
    found = getattr(environment().get_template(template).module, name)
    return _as_django_would(found(*args, **kwargs))


def _as_django_would(html: str) -> SafeString:
    """So that a name with an apostrophe is spelled one way throughout a page."""
    return SafeString(str.replace(html, "&#39;", "&#x27;").replace("&#34;", "&quot;"))


@lru_cache(maxsize=10_000)
def _url(route: str, *args: object) -> str:
    """A table's rolls draw the same few dozen again and again."""
    return reverse(route, args=args)


@lru_cache(maxsize=2048)
def _remembered(imported: Callable[..., str], *args: Hashable) -> str:
    """For a row that most viewers see alike. An imported macro sees only its arguments."""
    return imported(*args)
