"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from collections import Counter

from msgspec import structs

from rules.abilities import using
from rules.abilities.plan import weigh
from rules.abilities.settling import settle
from rules.abilities.using import SHARES, Saves
from rules.basis import by_target, result_of, target_of
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import Award, Report
from rules.talishar.basis import Attack, Check, basis_of
from rules.talishar.combat import spelled
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES
from rules.talishar.sheet import Course, Sheet
from rules.talishar.training import graduate
from rules.talishar.traits import award, carried_over, on_sheet, set_level, take_back, trait
from rules.talishar.wounds import BODY, amend

NOBODY = "nobody"
_HIT, _MISS = "hit", "miss"


def alternatives(report: Report) -> dict[str, str]:
    match basis := basis_of(report):
        case Attack():
            found = _for_a_blow(basis, "")
            found |= {} if _HIT in found else {_MISS: "Miss"}
            each = {key: _for_a_blow(basis, key) for key in basis.targets}
        case Check(rollers=[roller]):
            found = {NOBODY: "Failure"} if report.tone == "good" else {roller.key: "Success"}
            each = dict.fromkeys(basis.targets, found)
        case Check(rollers=[first, second]):
            labels = {one.key: f"{one.name} wins" for one in (first, second)} | {NOBODY: "Tie"}
            del labels[{"good": first.key, "bad": second.key}.get(report.tone, NOBODY)]
            return labels
        case Saves():
            return using.alternatives(basis, alternatives)
        case _:
            return {}
    return found | by_target(each)


def _for_a_blow(attack: Attack, only: str) -> dict[str, str]:
    missed = any(not each.succeeded for each in attack.landings if only in ("", each.target))
    return {_HIT: "Hit"} if missed else using.shares_of(attack, only)


def overrule(
    report: Report, actors: Actors[Sheet], ruling: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    basis, result, only = basis_of(report), result_of(ruling), target_of(ruling)
    assert basis is not None
    if isinstance(basis, Saves):
        return using.overrule(BODY, context, basis, actors, ruling, overrule)
    outcome: Outcome[Sheet] = Outcome("", alternatives(report)[ruling], report.tone, basis=basis)
    if isinstance(basis, Attack):
        _attack(context, outcome, report, basis, actors, result, only)
        return outcome
    if not only:
        _check(outcome, report, basis, actors, result)
    basis.amend(only, succeeded=result != NOBODY)
    settle(BODY, context, outcome, basis, actors.values())
    return outcome


def _check(
    outcome: Outcome[Sheet], report: Report, check: Check, actors: Actors[Sheet], winner: str
) -> None:
    first, rollers = check.rollers[0], {each.key: each for each in check.rollers}
    tie = winner == NOBODY and len(rollers) > 1
    outcome.tone = "good" if winner == first.key else "mixed" if tie else "bad"
    outcome.passes = {key: int(key == winner) for key in rollers if not tie}
    for earned in report.awards:
        if earned.character in rollers and rollers[earned.character].track == earned.track:
            take_back(outcome, outcome.latest(actors[earned.character]), earned)
    passed, roller = winner != NOBODY, outcome.latest(actors[first.key])
    if check.swing and (name := first.track) in ATTRIBUTES:
        amend(outcome, roller, name, check.swing if passed else -check.swing)
    if check.course:
        _course(outcome, roller, check.course, check.had, passed=passed)
    if passed:
        earned = Award(winner, rollers[winner].track, rollers[winner].xp)
        award(outcome, outcome.latest(actors[winner]), earned)


def _attack(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    report: Report,
    attack: Attack,
    actors: Actors[Sheet],
    result: str,
    only: str,
) -> None:
    """This brings `attack` up to date, for a ruling on another of its targets."""
    if result in SHARES:
        using.rule_share(context, attack, result, only)
    else:
        attack.amend(only, succeeded=result == _HIT)
    settle(BODY, context, outcome, attack, actors.values())
    assert attack.use is not None
    tolls = {each.target: weigh(attack.use, each, context.effects) for each in attack.landings}
    hurt = any(toll.dealt for toll in tolls.values())
    outcome.tone = "bad" if result == _MISS else "good" if hurt else "mixed"
    attacker = outcome.latest(actors[attack.by])
    if result == _HIT:
        outcome.passes = {attack.by: 1}
        losses = sum((t.losses for key, t in tolls.items() if only in ("", key)), Counter[str]())
        outcome.verdict += f": {spelled(losses) or 'no damage'}"
        award(outcome, attacker, Award(attack.by, attack.track, attack.earns))
        attack.earns = 0
    elif result == _MISS:
        outcome.passes = {attack.by: 0}
        for earned in report.awards:
            if (earned.character, earned.track) == (attack.by, attack.track):
                take_back(outcome, outcome.latest(attacker), earned)


def _course(
    outcome: Outcome[Sheet], actor: Actor[Sheet], course: Course, had: int, *, passed: bool
) -> None:
    if passed:
        graduate(outcome, actor, course)
    elif on_sheet(actor.sheet, course.track):
        subject = trait(actor.sheet, course.track)
        before = structs.replace(subject, level=min(subject.level, course.level - 1))
        level, xp = carried_over(before, subject.xp + had)
        outcome.tell(actor, f"{actor.true_name}'s {subject.name} is level {level} again.", "xp")
        outcome.update(actor, set_level(actor.sheet, subject, level, xp))
