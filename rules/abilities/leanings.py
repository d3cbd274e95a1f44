"""Whether an ability helps or harms its target, judged by what it does."""

from collections.abc import Mapping
from enum import Flag

from rules.abilities.model import Ability
from rules.abilities.results import Cure, Damage, Healing, Inflict, Result, Ward, Words
from rules.effects import Effect


class Leaning(Flag):
    NEITHER = 0  # It changes no sheet.
    HELPS = 1
    HARMS = 2
    EITHER = HELPS | HARMS  # It does some of each, or its numbers do not say.

    @classmethod
    def of(cls, *, helps: object, harms: object) -> "Leaning":
        return (cls.HELPS if helps else cls.NEITHER) | (cls.HARMS if harms else cls.NEITHER)


def leaning(ability: Ability, known: Mapping[str, Effect]) -> Leaning:
    """`known` is the effects by key. One that is given and is not among them may do either."""
    if who := ability.targets.who:
        return Leaning.HARMS if who == "foes" else Leaning.HELPS
    if ability.roll in ("attack", "save"):
        return Leaning.HARMS
    found = Leaning.of(helps=False, harms=getattr(ability, "resisted", False))
    aimed = [each for each in ability.results if each.to == "target"]
    for result in aimed:
        found |= _of_result(result, known)
    changes = any(not isinstance(each, Words) for each in aimed)
    return found or (Leaning.EITHER if changes else Leaning.NEITHER)


def is_safe_for_user(ability: Ability, known: Mapping[str, Effect]) -> bool:
    """Whether its user may be taken as the target when none is named."""
    return Leaning.HARMS not in leaning(ability, known)


def _of_result(result: Result, known: Mapping[str, Effect]) -> Leaning:
    match result:
        case Damage():
            return Leaning.HARMS
        case Healing() | Ward():
            return Leaning.HELPS
        case Inflict(effect=ref):
            return _of_effect(known[ref.key]) if ref.key in known else Leaning.EITHER
        case Cure(effects=refs):
            ended = [_of_effect(known[ref.key]) for ref in refs if ref.key in known]
            # Ending a harm helps, and ending a help harms.
            return Leaning.of(
                helps=any(Leaning.HARMS in each for each in ended),
                harms=any(Leaning.HELPS in each for each in ended),
            )
    return Leaning.NEITHER


def _of_effect(effect: Effect) -> Leaning:
    given = effect.resistances
    guards = effect.protection or given.resists or given.immune_to
    return Leaning.of(
        helps=effect.healing or guards or max(effect.bonuses) > 0,
        harms=effect.damage or effect.stops or given.weak_to or min(effect.bonuses) < 0,
    )
