"""Overruling a result: another row of the Action Table, or other damage from a blow."""

from rules import impacts
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import Report
from rules.talislanta import combat, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.basis import Attack, basis_of
from rules.talislanta.house import House
from rules.talislanta.items import MAX_POINTS
from rules.talislanta.sheet import Blow, Sheet


def alternatives(report: Report) -> dict[str, str]:
    """Other damage amounts are offered only if it was dealt at once. If not, the GM is asked."""
    basis = basis_of(report)
    found = {each.name: each.value for each in Result if basis and each.name != basis.row}
    if isinstance(basis, Attack) and (dealt := basis.damage):
        amounts = (0, dealt // 2, min(MAX_POINTS, 2 * dealt))
        found |= {str(points): f"{points or 'No'} damage" for points in amounts if points != dealt}
    return found


def overrule(
    report: Report, actors: Actors[Sheet], result: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    basis, halved = basis_of(report), None
    assert basis is not None
    if isinstance(basis, Attack) and result.isdigit():
        outcome = wounds.amend(actors[basis.target], basis.lost, int(result))
        outcome.tone, succeeds = report.tone, int(result) > 0
    else:
        row = Result[result]
        outcome = Outcome("", row.value, row.tone, passes={basis.by: int(row.succeeds)})
        if isinstance(basis, Attack):
            succeeds = _blow(outcome, actors[basis.target], basis, row)
        else:
            succeeds, halved = row.succeeds, row is Result.PARTIAL
    impacts.overrule(wounds.BODY, context, outcome, basis, actors, lambda _: succeeds, halved)
    return outcome


def _blow(outcome: Outcome[Sheet], target: Actor[Sheet], attack: Attack, row: Result) -> bool:
    """Returns whether what the weapon lays is on the target now, and does not wait for the GM."""
    points = max(0, combat.blow(row, attack.weapon) - attack.armour)
    if row.succeeds:
        outcome.verdict += f": {points or 'no'} damage"
    if target.sheet.dead:
        return False
    if attack.at_once:
        wounds.shift(outcome, target, attack.lost - points)
        return points > 0
    impact = attack.impacts.get(attack.target)
    target = wounds.withdraw(outcome, target, Blow(attack.suggested, impact))
    if points:
        wounds.suggest(outcome, target, Blow(points, impact))
    return False
