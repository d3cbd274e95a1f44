from typing import Any

from django import template

from characters import catalogue
from rules.abilities.model import Ability
from rules.abilities.results import Inflict
from rules.effects import EFFECT

register = template.Library()


@register.inclusion_tag("characters/ability.html", takes_context=True)
def described(context: template.Context, ability: Ability | None) -> dict[str, Any]:
    """What an ability does, with the effects that it gives unless those are secret."""
    given = [each for each in ability.results if isinstance(each, Inflict)] if ability else []
    known = catalogue.shelves(context["viewer"], EFFECT)[EFFECT] if given else {}
    keys = dict.fromkeys(each.effect.key for each in given)
    return {"ability": ability, "effects": [known[key] for key in keys if key in known]}
