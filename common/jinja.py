"""Panels are drawn by Jinja. A roll draws a dozen, and Django's engine takes twice as long.

Pages and forms, which need a request, are Django templates. They reach a macro with `{% macro %}`.
"""

import re
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
from django.apps import apps
from django.conf import settings
from django.contrib.humanize.templatetags.humanize import intcomma
from django.template import Engine, defaultfilters
from django.templatetags.static import static
from django.urls import reverse
from django.utils import timezone
from django.utils.safestring import SafeString

from common import glyphs
from common.es_modules import module_urls
from rules import things, words
from rules.report import Heading, Roll

INDENT = re.compile(r"^ +", re.MULTILINE)
LONE_TAG = re.compile(
    r"^({% (?:if|elif|else|endif|for|endfor|set|from) [^%\n]*)(?<!-)%}\n", re.MULTILINE
)
PLACEHOLDER = "1234567890"

# Both engines have these.
FILTERS: dict[str, Any] = {
    "by_name": things.by_name,
    "dice": lambda number: words.count(number, "die", "dice"),
    "game_date": lambda moment, almanac: almanac.date(moment),
    "game_day": lambda day, almanac: almanac.day_name(day),
    "listed": words.listed,
    "minus": words.minus,
    "percent": words.percent,
    "signed": words.signed,
}


class _Loader(jinja2.BaseLoader):
    """Looks in the same folders as Django's engine, and strips indentation."""

    def get_source(self, environment: jinja2.Environment, template: str) -> Any:
        of_apps = [Path(app.path, "templates") for app in apps.get_app_configs()]
        folders = [*Engine.get_default().dirs, *of_apps]
        source, *rest = jinja2.FileSystemLoader(folders).get_source(environment, template)
        # Indentation and blank lines would be a fifth of all that is sent down a socket.
        return LONE_TAG.sub("\\1\n%}", INDENT.sub("", source)), *rest


@cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=_Loader(), autoescape=True, auto_reload=settings.DEBUG, cache_size=-1
    )
    made.globals = {
        "bar": glyphs.bar,
        "clock_face": glyphs.clock_face,
        "icon": glyphs.icon,
        "module_urls": module_urls,
        "range": range,
        "static": static,
        "url": url,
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
    made.tests["heading"] = lambda part: isinstance(part, Heading)
    made.tests["roll"] = lambda part: isinstance(part, Roll)
    return made


def draw(template: str, panel: object) -> str:
    return environment().get_template(template).render(panel=panel).strip()


def macro(address: str, *args: Any, **kwargs: Any) -> SafeString:
    """`address` is a template's name and a macro's, with `#` between."""
    template, _, name = address.partition("#")
    found = getattr(environment().get_template(template).module, name)
    return SafeString(str.strip(found(*args, **kwargs)))


def url(route: str, *keys: object) -> str:
    """Its arguments are ids, keys and fields' names, which need no quoting."""
    return _pattern(route, len(keys)).format(*keys)


@cache
def _pattern(route: str, count: int) -> str:
    """`reverse` is too slow for the hundred addresses in a table's panels."""
    return reverse(route, args=[PLACEHOLDER] * count).replace(PLACEHOLDER, "{}")
