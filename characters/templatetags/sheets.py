from typing import Any

from django import template

from characters import catalogue
from rules.impacts import EFFECT

register = template.Library()


@register.inclusion_tag("characters/laid.html", takes_context=True)
def laid(context: template.Context, thing: Any) -> dict[str, Any]:
    """Describes the effect that a thing applies, unless that effect is secret."""
    if not getattr(thing, "lays", ""):
        return {}
    known = catalogue.shelves(context["viewer"], EFFECT)[EFFECT]
    return {"effect": known.get(thing.lays.key)}
