"""Whether a power, spell or item helps or harms its target, judged by its numbers alone."""

from collections.abc import Mapping
from enum import Flag
from typing import Any

from rules.effects import Effect


class Leaning(Flag):
    NEITHER = 0  # It changes no sheet.
    HELPS = 1
    HARMS = 2
    EITHER = HELPS | HARMS  # It does some of each, or its numbers do not say.

    @classmethod
    def of(cls, *, helps: object, harms: object) -> "Leaning":
        return (cls.HELPS if helps else cls.NEITHER) | (cls.HARMS if harms else cls.NEITHER)


def leaning(thing: Any, known: Mapping[str, Effect], own: Leaning | None = None) -> Leaning:
    """`known` is the effects by key. `own` replaces what the thing's damage and healing say."""
    if (found := own) is None:
        harms = getattr(thing, "damage", 0) or getattr(thing, "resisted", False)
        found = Leaning.of(helps=thing.healing, harms=harms)
    if thing.lays:
        laid = known.get(thing.lays.key)
        found |= _of_effect(laid) if laid else Leaning.EITHER
    for ref in thing.lifts:
        if lifted := known.get(ref.key):
            borne = _of_effect(lifted)
            found |= Leaning.of(helps=Leaning.HARMS in borne, harms=Leaning.HELPS in borne)
    return found or (Leaning.EITHER if thing.lays or thing.lifts else Leaning.NEITHER)


def suits_its_user(thing: Any, known: Mapping[str, Effect]) -> bool:
    """Whether it may fall on its user for want of a target."""
    return Leaning.HARMS not in leaning(thing, known)


def _of_effect(effect: Effect) -> Leaning:
    return Leaning.of(
        helps=effect.healing or effect.protection or max(effect.bonuses) > 0,
        harms=effect.damage or effect.stops or min(effect.bonuses) < 0,
    )
