"""Overruling a result: another row of the Action Table, or other damage from a blow."""

from rules.abilities import using
from rules.abilities.plan import weigh
from rules.abilities.settling import settle
from rules.abilities.using import Saves
from rules.basis import by_target, result_of, target_of
from rules.outcome import Actors, Outcome, RuleContext
from rules.report import Report
from rules.talislanta import combat, tiring, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.basis import Attack, Check, basis_of
from rules.talislanta.house import House
from rules.talislanta.items import MAX_POINTS
from rules.talislanta.sheet import Sheet


def alternatives(report: Report) -> dict[str, str]:
    if (basis := basis_of(report)) is None:
        return {}
    if isinstance(basis, Saves):
        return using.alternatives(basis, alternatives, lambda row: Result[row].tone != "bad")
    each = {key: _others(basis, key) for key in basis.targets}
    if isinstance(basis, Attack):  # Each target had a roll of their own.
        return by_target(each) or next(iter(each.values()))
    return _others(basis, "") | by_target(each)


def _others(basis: Check, target: str) -> dict[str, str]:
    """Other damage amounts are offered only if it was dealt at once. If not, the GM is asked."""
    row = basis.rows[target] if isinstance(basis, Attack) else basis.row
    found = {each.name: each.value for each in Result if each.name != row}
    if isinstance(basis, Attack) and basis.at_once and basis.use:
        [dealt] = (
            weigh(basis.use, each, {}).dealt for each in basis.landings if each.target == target
        )
        amounts = (0, dealt // 2, min(MAX_POINTS, 2 * dealt))
        found |= {str(points): f"{points or 'No'} damage" for points in amounts if points != dealt}
    return found


def overrule(
    report: Report, actors: Actors[Sheet], ruling: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    basis, result, only = basis_of(report), result_of(ruling), target_of(ruling)
    assert basis is not None
    if isinstance(basis, Saves):
        return using.overrule(wounds.BODY, context, basis, actors, ruling, overrule)
    if result.isdigit():
        outcome: Outcome[Sheet] = Outcome("", f"{result} damage", report.tone)
        basis.amend(only, instead=int(result))
    else:
        row = Result[result]
        outcome = Outcome("", row.value, row.tone)
        outcome.passes = {} if only else {basis.by: int(row.succeeds)}
        if isinstance(basis, Attack):
            _blow(context, outcome, actors, basis, row, only or basis.targets[0])
        else:
            basis.amend(only, **combat.as_landing(row))
            outcome.tone = report.tone if only else row.tone
            if not only and basis.by in actors:
                tiring.overrule(context.house, outcome, actors[basis.by], basis, row)
    outcome.basis = basis
    settle(wounds.BODY, context, outcome, basis, actors.values())
    return outcome


def _blow(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    actors: Actors[Sheet],
    attack: Attack,
    row: Result,
    key: str,
) -> None:
    """Put another row in place of one target's, and with it any blow that waits for the GM."""
    place, target = attack.targets.index(key), actors[key]
    waited = combat.blow_of(context, attack, attack.landings[place])
    attack.rows[key], points = row.name, combat.land(context, attack, place, row)
    combat.conclude(context, outcome, attack)
    if len(attack.rows) > 1:
        outcome.verdict = row.value + f": {points or 'no'} damage" * row.succeeds
    if not target.sheet.dead:
        target = wounds.withdraw(outcome, target, waited) if waited else target
        if blow := combat.blow_of(context, attack, attack.landings[place]):
            wounds.suggest(outcome, target, blow)
