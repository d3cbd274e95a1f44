"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from msgspec import structs

from rules.abilities import using
from rules.abilities.plan import Landing
from rules.abilities.settling import as_before, settle
from rules.abilities.using import Saves
from rules.basis import by_target, result_of, target_of, without_last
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
        case Saves():
            return using.alternatives(basis, alternatives)
        case Attack():
            each = {key: _other_hits(basis.shots_at(key)) for key in basis.targets}
            return _other_hits(basis.shots_at("")) | by_target(each)
        case FateRoll():
            other, _ = fate.verdict_for(evil=basis.evil, passed=passes)
        case _:
            other = _VERDICTS[type(basis)][passes]
    turned = {one.target: _VERDICTS[Casting][not one.succeeded] for one in basis.landings}
    return {other: other} | by_target({key: {word: word} for key, word in turned.items()})


def _other_hits(shots: dict[int, Landing]) -> dict[str, str]:
    rolled = sum(shot.succeeded for shot in shots.values())
    others = (hits for hits in range(len(shots) + 1) if hits != rolled)
    return {f"hits-{hits}": combat.verdict_for(hits, len(shots)) for hits in others}


def _hits(ruling: str) -> int:
    return int(result_of(ruling).removeprefix("hits-"))


def overrule(
    report: Report, actors: Actors[Sheet], result: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    """`context` rolls whatever the other result calls for."""
    basis, passed = basis_of(report), report.tone != "good"
    assert basis is not None
    if isinstance(basis, Saves):
        return using.overrule(wounds.BODY, context, basis, actors, result, overrule)
    if isinstance(basis, Casting) and (only := target_of(result)):
        basis.amend(only, succeeded=result_of(result) == _VERDICTS[Casting][True])
        ruled: Outcome[Sheet] = Outcome("", result_of(result), basis=basis)
        ruled.tone = "good" if any(each.succeeded for each in basis.landings) else "bad"
        settle(wounds.BODY, context, ruled, basis, actors.values())
        return ruled
    if isinstance(basis, Attack):
        return _attack(context, basis, actors, _hits(result), target_of(result))
    outcome: Outcome[Sheet] = Outcome("", result, "good" if passed else "bad")
    outcome.passes = {basis.by: int(passed)}
    match basis:
        case Casting():
            basis.amend("", succeeded=passed)
            settle(wounds.BODY, context, outcome, basis, actors.values())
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
    shots = attack.shots_at(target_of(result))
    missing = [place for place, shot in shots.items() if shot.succeeded][_hits(result) :]
    theirs = [place for place in missing if shots[place].target == actor.key]
    if not all(shots[place].waits for place in theirs):
        return True
    return bool(theirs) and actor.sheet.blows.count(combat.blow_of(attack, theirs[0])) < len(theirs)


def _attack(
    context: RuleContext[House], attack: Attack, actors: Actors[Sheet], hits: int, only: str
) -> Outcome[Sheet]:
    """The last shots that hit now miss, or the first that missed now hit."""
    shots = attack.shots_at(only)
    outcome: Outcome[Sheet] = Outcome("", combat.verdict_for(hits, len(shots)), basis=attack)
    landed, missed = ([n for n in shots if shots[n].succeeded == hit] for hit in (True, False))
    # A ward that the attack itself has given must not protect against it.
    met = {key: as_before(wounds.BODY, context, attack, actors[key]) for key in attack.targets}
    for place in landed[hits:]:
        shot, target = shots[place], outcome.latest(actors[shots[place].target])
        if shot.waits:
            outcome.change(
                target, blows=without_last(target.sheet.blows, combat.blow_of(attack, place))
            )
        attack.landings[place] = structs.replace(
            combat.unplaced(met[shot.target], shot.bonus, hit=False), sources=shot.sources
        )
    for place in missed[: max(0, hits - len(landed))]:
        shot = attack.landings[place] = structs.replace(shots[place], succeeded=True, stops=0)
        if actors[shot.target].sheet.gone:  # There is nobody left to wound.
            attack.landings[place] = structs.replace(shot, instead=0)
        else:
            combat.land(context, outcome, actors[shot.target], attack, place, met[shot.target])
    outcome.tone, outcome.passes = "good" if attack.hits else "bad", {attack.by: attack.hits}
    settle(wounds.BODY, context, outcome, attack, actors.values())
    return outcome
