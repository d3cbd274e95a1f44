from typing import Any

from django import template

from characters import catalogue
from characters.models import Character
from characters.secrecy import thing_seen
from characters.stat_blocks import given_by
from rules.abilities import costs
from rules.abilities.model import Ability
from rules.abilities.results import Inflict
from rules.abilities.working import worked_out
from rules.effects import EFFECT

register = template.Library()


@register.inclusion_tag("characters/ability.html", takes_context=True)
def described(
    context: template.Context,
    ability: Ability | None,
    user: Character | None = None,
    level: int | None = None,
) -> dict[str, Any]:
    """What an ability does in its user's hands, with the effects that it gives unless secret."""
    if not ability:
        return {}
    seen: Ability = _as_used(context, ability, user, level)
    known = catalogue.shelves(context["viewer"], EFFECT)[EFFECT] if seen.does(Inflict) else {}
    return {
        "ability": seen,
        "terms": seen.terms_with(known),
        "limits": seen.limits_for(user.sheet.counters if user else None),
        "effects": given_by(seen, known),
    }


@register.inclusion_tag("characters/unpaid.html", takes_context=True)
def unpaid(
    context: template.Context, ability: Ability | None, user: Character, level: int | None = None
) -> dict[str, Any]:
    """A warning if its cost cannot be paid. A secret counter never brings one."""
    if not ability:
        return {}
    short = costs.lacking(user.sheet, _as_used(context, ability, user, level), level or 1)
    return {"name": user.name, "lack": short and costs.shortage(*short)}


def _as_used(
    context: template.Context, ability: Ability, user: Character | None, level: int | None
) -> Any:
    seen = thing_seen(context["viewer"], ability, user.sheet if user else None)
    return worked_out(seen, user.sheet, level or None) if user else seen
