from typing import Any

from django import template

from characters import catalogue
from characters.secrecy import thing_seen
from characters.stat_blocks import given_by
from rules.abilities.model import Ability
from rules.abilities.results import Inflict
from rules.effects import EFFECT

register = template.Library()


@register.inclusion_tag("characters/ability.html", takes_context=True)
def described(context: template.Context, ability: Ability | None) -> dict[str, Any]:
    """What an ability does, with the effects that it gives unless those are secret."""
    if not ability:  # A form with errors has none, which a template passes as "".
        return {}
    user = context.get("character")
    ability = thing_seen(context["viewer"], ability, user.sheet if user else None)
    gives = ability.does(Inflict)
    known = catalogue.shelves(context["viewer"], EFFECT)[EFFECT] if gives else {}
    terms = ability.terms_with(known)
    return {"ability": ability, "terms": terms, "effects": given_by(ability, known)}
