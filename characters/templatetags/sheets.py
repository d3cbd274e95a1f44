from typing import Any

from django import template

from characters import catalogue
from rules.results import EFFECT

register = template.Library()


@register.inclusion_tag("characters/laid.html", takes_context=True)
def laid(context: template.Context, thing: Any) -> dict[str, Any]:
    """What the effect that a thing lays would do, unless it is a secret."""
    if not getattr(thing, "lays", ""):
        return {}
    known = catalogue.shelves(context["viewer"], EFFECT)[EFFECT]
    return {"effect": known.get(thing.lays.key)}
