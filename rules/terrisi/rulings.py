"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from rules import impacts
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import Report
from rules.terrisi import combat, fate, wounds
from rules.terrisi.basis import Attack, Casting, Check, Curse, FateRoll, basis_of
from rules.terrisi.house import House
from rules.terrisi.sheet import Sheet

_VERDICTS = {
    Check: ("Failure", "Success"),
    Casting: ("Fails", "Cast"),
    Curse: ("The curse takes hold", "In control"),
}


def alternatives(report: Report) -> dict[str, str]:
    passes = report.tone != "good"
    match basis := basis_of(report):
        case None:
            return {}
        case Attack():
            shots = len(basis.shots)
            others = (hits for hits in range(shots + 1) if hits != len(basis.hits))
            return {f"hits-{hits}": combat.verdict_for(hits, shots) for hits in others}
        case FateRoll():
            other, _ = fate.verdict_for(evil=basis.evil, passed=passes)
        case _:
            other = _VERDICTS[type(basis)][passes]
    return {other: other}


def overrule(
    report: Report, actors: Actors[Sheet], result: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    """`context` rolls whatever the other result calls for."""
    basis, passed = basis_of(report), report.tone != "good"
    assert basis is not None
    if isinstance(basis, Attack):
        return _attack(context, basis, actors, int(result.removeprefix("hits-")))
    outcome: Outcome[Sheet] = Outcome("", result, "good" if passed else "bad")
    outcome.passes = {basis.by: int(passed)}
    match basis:
        case Casting():
            impacts.overrule(wounds.BODY, context, outcome, basis, actors, lambda _: passed)
        case FateRoll():
            fate.turn_fate(outcome, actors[basis.by], passed=passed)
        case Curse(evil=evil) if passed:
            actor = fate.move_fate(outcome, actors[basis.by], fate.CURSE_COST)
            offered = actor.sheet.fate.offered and evil
            outcome.update(actor, actor.sheet.with_fate(evil=evil, offered=offered))
        case Curse():
            fate.lose(context.dice, outcome, actors[basis.by], fate.CURSE_COST)
    return outcome


def is_in_the_way(report: Report, result: str, actor: Actor[Sheet]) -> bool:
    """Whether a later change to `actor` blocks a ruling. For attacks, only undone hits matter."""
    if not isinstance(attack := basis_of(report), Attack):
        return True
    missing = attack.hits[int(result.removeprefix("hits-")) :]
    theirs = [shot.location for shot in missing if shot.target == actor.key]
    return any(theirs) or actor.sheet.blows.count(attack.blow) < len(theirs)


def _attack(
    context: RuleContext[House], attack: Attack, actors: Actors[Sheet], hits: int
) -> Outcome[Sheet]:
    """The last shots that hit now miss, or the first that missed now hit."""
    verdict = combat.verdict_for(hits, len(attack.shots))
    outcome: Outcome[Sheet] = Outcome("", verdict, "good" if hits else "bad")
    outcome.passes = {attack.by: hits}
    landed, missed = attack.hits, [shot for shot in attack.shots if not shot.hit]
    for shot in landed[hits:]:
        target = outcome.latest(actors[shot.target])
        if shot.location:
            wounds.shift(outcome, target, shot.location, shot.lost)
        elif attack.blow in (waiting := list(target.sheet.blows)):
            waiting.remove(attack.blow)
            outcome.change(target, blows=tuple(waiting))
    for shot in missed[: max(0, hits - len(landed))]:
        target = outcome.latest(actors[shot.target])
        if not target.sheet.gone:
            combat.land_blow(context, outcome, target, attack.blow)
    struck = {shot.target for shot in [*landed, *missed][:hits]}
    impacts.overrule(wounds.BODY, context, outcome, attack, actors, struck.__contains__)
    return outcome
