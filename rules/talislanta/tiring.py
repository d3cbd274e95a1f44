"""The house rule by which spells tire their caster, which is from outside the rulebook."""

from collections.abc import Iterable

from msgspec import structs

from rules.clock import DAY
from rules.outcome import Actor, Outcome, RuleContext
from rules.talislanta.action_table import Result
from rules.talislanta.basis import Check
from rules.talislanta.house import House
from rules.talislanta.sheet import Sheet, Tiring
from rules.words import count, minus


def allowance(sheet: Sheet) -> int:
    return max(1, sheet.attributes.WIL)


def spells(sheet: Sheet) -> int:
    return sheet.tiring.spells if sheet.tiring else 0


def penalty(house: House, sheet: Sheet) -> int:
    return max(0, spells(sheet) - allowance(sheet)) if house.tiring else 0


def tire(
    context: RuleContext[House], outcome: Outcome[Sheet], caster: Actor[Sheet], row: Result | None
) -> int | None:
    """Count a spell, which may have had no roll. Returns when the count began, if any."""
    if not context.house.tiring:
        return None
    caster = outcome.latest(caster)
    day = caster.sheet.tiring or Tiring(since=context.clock)
    _add(context.house, outcome, caster, day, int(row is not Result.CRITICAL))
    return day.since


def overrule(
    house: House, outcome: Outcome[Sheet], caster: Actor[Sheet], basis: Check, row: Result
) -> None:
    """Count a casting as this other row, unless its caster has rested since."""
    caster = outcome.latest(caster)
    change = (basis.row == Result.CRITICAL.name) - (row is Result.CRITICAL)
    if change and (day := caster.sheet.tiring) and day.since == basis.tiring_since:
        _add(house, outcome, caster, day, change)


def clear(outcome: Outcome[Sheet], actors: Iterable[Actor[Sheet]], at: int | None = None) -> None:
    """After a night's rest or, `at` that moment, for those whose count is a day old."""
    for actor in map(outcome.latest, actors):
        if (day := actor.sheet.tiring) and (at is None or at >= day.since + DAY):
            outcome.change(actor, tiring=None)
            if day.spells > allowance(actor.sheet):
                outcome.confide(actor, f"{actor.true_name} is no longer tired from casting.")


def _add(
    house: House, outcome: Outcome[Sheet], caster: Actor[Sheet], day: Tiring, more: int
) -> None:
    day = structs.replace(day, spells=max(0, day.spells + more))
    before, now = caster.sheet, outcome.change(caster, tiring=day).sheet
    if (worse := penalty(house, now)) != penalty(house, before):
        outcome.confide(
            caster,
            f"{caster.true_name} has cast {count(day.spells, 'tiring spell')} today: "
            f"{minus(-worse) if worse else 'no penalty'} to later castings.",
        )
