"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from rules import impacts
from rules.basis import by_target, result_of, target_of, without_last
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import Report
from rules.terrisi import combat, fate, wounds
from rules.terrisi.basis import Attack, Casting, Check, Curse, FateRoll, Shot, basis_of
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
            each = {shot.target: _other_hits(basis.shots_at(shot.target)) for shot in basis.shots}
            return _other_hits(basis.shots) | by_target(each)
        case FateRoll():
            other, _ = fate.verdict_for(evil=basis.evil, passed=passes)
        case _:
            other = _VERDICTS[type(basis)][passes]
    return {other: other}


def _other_hits(shots: list[Shot]) -> dict[str, str]:
    others = (hits for hits in range(len(shots) + 1) if hits != sum(shot.hit for shot in shots))
    return {f"hits-{hits}": combat.verdict_for(hits, len(shots)) for hits in others}


def _hits(ruling: str) -> int:
    return int(result_of(ruling).removeprefix("hits-"))


def overrule(
    report: Report, actors: Actors[Sheet], result: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    """`context` rolls whatever the other result calls for."""
    basis, passed = basis_of(report), report.tone != "good"
    assert basis is not None
    if isinstance(basis, Attack):
        return _attack(context, basis, actors, _hits(result), target_of(result))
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
    missing = [shot for shot in attack.shots_at(target_of(result)) if shot.hit][_hits(result) :]
    theirs = [shot.location for shot in missing if shot.target == actor.key]
    return any(theirs) or actor.sheet.blows.count(attack.blow) < len(theirs)


def _attack(
    context: RuleContext[House], attack: Attack, actors: Actors[Sheet], hits: int, only: str
) -> Outcome[Sheet]:
    """The last shots that hit now miss, or the first that missed now hit."""
    shots = attack.shots_at(only)
    outcome: Outcome[Sheet] = Outcome("", combat.verdict_for(hits, len(shots)), basis=attack)
    landed, missed = ([shot for shot in shots if shot.hit == hit] for hit in (True, False))
    for shot in landed[hits:]:
        shot.hit, target = False, outcome.latest(actors[shot.target])
        if shot.location:
            wounds.shift(outcome, target, shot.location, shot.lost)
        else:
            outcome.change(target, blows=without_last(target.sheet.blows, attack.blow))
    for shot in missed[: max(0, hits - len(landed))]:
        shot.hit = True
        if not actors[shot.target].sheet.gone:
            combat.land(context, outcome, actors[shot.target], attack.blow, shot)
    outcome.tone, outcome.passes = "good" if attack.hits else "bad", {attack.by: len(attack.hits)}
    impacts.overrule(
        wounds.BODY, context, outcome, attack, actors, attack.hurt.__contains__, only=only
    )
    return outcome
