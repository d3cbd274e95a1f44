"""Overruling a result: another row of the Action Table, or other damage from a blow."""

from collections.abc import Mapping

from msgspec import structs

from rules import results
from rules.outcome import Actor, Outcome, RuleContext
from rules.report import Report
from rules.talislanta import combat, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.house import House
from rules.talislanta.items import MAX_POINTS, Weapon
from rules.talislanta.sheet import Sheet


def alternatives(report: Report) -> dict[str, str]:
    """Damage that was only suggested has no other amounts: the GM is asked about that anyway."""
    rolled = report.basis.get("result") or report.basis.get("row")
    found = {each.name: each.value for each in Result if rolled and each.name != rolled}
    if dealt := int(report.basis.get("damage", 0)):
        amounts = (0, dealt // 2, min(MAX_POINTS, 2 * dealt))
        found |= {str(points): f"{points or 'No'} damage" for points in amounts if points != dealt}
    return found


def overrule(
    report: Report,
    actors: Mapping[str, Actor[Sheet]],
    result: str,
    context: RuleContext[House] | None = None,
) -> Outcome[Sheet]:
    basis = report.basis
    if result.isdigit():
        outcome = wounds.amend(actors[str(basis["target"])], int(basis["lost"]), int(result))
        outcome.tone = report.tone
        results.overrule(wounds.BODY, context, outcome, basis, actors, lambda _: int(result) > 0)
        return outcome
    row = Result[result]
    outcome = Outcome("", row.value, row.tone)
    if "row" in basis:
        hurts = _blow(outcome, actors[str(basis["target"])], report, row) > 0
        results.overrule(wounds.BODY, context, outcome, basis, actors, lambda _: hurts)
    else:
        halved = row is Result.PARTIAL
        results.overrule(
            wounds.BODY, context, outcome, basis, actors, lambda _: row.succeeds, halved
        )
    roller = basis.get("by") or next((roll.character for roll in report.rolls), "")
    outcome.basis = {f"passed {roller}": int(row.succeeds)}
    return outcome


def _blow(outcome: Outcome[Sheet], target: Actor[Sheet], report: Report, row: Result) -> int:
    basis = report.basis
    dealt = combat.blow(row, Weapon(name="Weapon", damage=int(basis["weapon"])))
    points = max(0, dealt - int(basis["armour"]))
    if row.succeeds:
        outcome.verdict += f": {points or 'no'} damage"
    if target.sheet.dead:
        return points
    if basis["at once"]:
        wounds.wound(outcome, target, points, returned=int(basis.get("lost", 0)))
        return points
    waiting = max(0, target.sheet.suggested_damage - int(basis.get("suggested", 0)))
    target = outcome.update(target, structs.replace(target.sheet, suggested_damage=waiting))
    if points:
        wounds.suggest(outcome, target, points)
    return points
