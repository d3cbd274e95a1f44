"""Abilities with their user's numbers in place of their formulas, only to be shown."""

from typing import Any

from msgspec import structs

from rules import counters, formulas
from rules.abilities.model import Ability
from rules.formulas import Formula


def worked_out(ability: Any, sheet: Any, level: int | None = None) -> Any:
    """Veil it first for a player: a formula that then has an unknown in it is left as it is.

    With no `level` it is at its user's own, unless they choose one each time.
    """
    if not _has_formulas(ability):
        return ability
    if level is None and not getattr(ability, "chooses_level", False):
        level = sheet.level_of(ability)

    def filled(record: Any) -> Any:
        amounts = {
            name: formulas.shown(each, sheet, level)
            for name, each in structs.asdict(record).items()
            if isinstance(each, Formula) and not formulas.is_unknown(each)
        }
        return structs.replace(record, **amounts)

    return structs.replace(
        ability,
        results=tuple(map(filled, ability.results)),
        targets=filled(ability.targets),
        cost=filled(ability.cost),
    )


def worked_sheet(sheet: Any) -> Any:
    """With each of its things `worked_out`."""
    shelves = {
        shelf: {key: worked_out(thing, sheet) for key, thing in held.items()}
        for shelf in counters.HOLDERS
        if (held := getattr(sheet, shelf, None)) and any(map(_has_formulas, held.values()))
    }
    return structs.replace(sheet, **shelves) if shelves else sheet


def _has_formulas(thing: Any) -> bool:
    return isinstance(thing, Ability) and any(isinstance(each, Formula) for each in thing.amounts)
