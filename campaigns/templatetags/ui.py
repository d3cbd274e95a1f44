"""Tags and filters that every template can use."""

from functools import cache

from django import template
from django.utils.safestring import SafeString
from lucide.templatetags.lucide import lucide

from rules import clock, words

register = template.Library()

register.filter("signed", words.signed)
register.filter("minus", words.minus)
register.filter("percent", words.percent)
register.filter("listed", words.listed)
register.filter("game_date", clock.date)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    svg: SafeString = lucide(name, size=None, aria_hidden="true", **{"class": "icon"})
    return svg


@register.filter
def dice(number: int) -> str:
    return words.count(number, "die", "dice")
