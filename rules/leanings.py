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
    """Judges the thing's damage and healing, and the effects that it lays or lifts.

    `known` is the effects by key. One that is laid and is not among them may do either. Pass
    `own` for a thing whose damage and healing are not to be judged by their numbers.
    """
    if (found := own) is None:
        harms = getattr(thing, "damage", 0) or getattr(thing, "resisted", False)
        found = Leaning.of(helps=thing.healing, harms=harms)
    if thing.lays:
        laid = known.get(thing.lays.key)
        found |= _of_effect(laid) if laid else Leaning.EITHER
    for ref in thing.lifts:
        if lifted := known.get(ref.key):
            ended = _of_effect(lifted)  # Ending a harm helps, and ending a help harms.
            found |= Leaning.of(helps=Leaning.HARMS in ended, harms=Leaning.HELPS in ended)
    return found or (Leaning.EITHER if thing.lays or thing.lifts else Leaning.NEITHER)


def is_safe_for_user(thing: Any, known: Mapping[str, Effect]) -> bool:
    """Whether its user may be taken as the target when none is named."""
    return Leaning.HARMS not in leaning(thing, known)


def _of_effect(effect: Effect) -> Leaning:
    return Leaning.of(
        helps=effect.healing or effect.protection or max(effect.bonuses) > 0,
        harms=effect.damage or effect.stops or min(effect.bonuses) < 0,
    )
