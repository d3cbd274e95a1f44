"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from msgspec import structs

from rules import impacts
from rules.basis import by_target, result_of, target_of
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import Award, Report
from rules.talishar.basis import Attack, Check, basis_of
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES
from rules.talishar.powers import protect
from rules.talishar.sheet import Course, Sheet, Ward
from rules.talishar.training import graduate
from rules.talishar.traits import award, carried_over, on_sheet, set_level, take_back, trait
from rules.talishar.wounds import BODY, amend

NOBODY = "nobody"
SHARES = {
    "none": ("No damage", 0, 1),
    "half": ("Half damage", 1, 2),
    "double": ("Double damage", 2, 1),
}
_HIT, _MISS = "hit", "miss"


def alternatives(report: Report) -> dict[str, str]:
    match basis := basis_of(report):
        case Attack(losses=losses):
            found = _for_a_blow(basis, any(losses.values())) | (
                {} if basis.would else {_MISS: "Miss"}
            )
            each = {key: _for_a_blow(basis, bool(loss)) for key, loss in losses.items()}
        case Check(rollers=[roller]):
            found = {NOBODY: "Failure"} if report.tone == "good" else {roller.key: "Success"}
            each = dict.fromkeys([*basis.impacts, *basis.wards], found)
        case Check(rollers=[first, second]):
            labels = {one.key: f"{one.name} wins" for one in (first, second)} | {NOBODY: "Tie"}
            del labels[{"good": first.key, "bad": second.key}.get(report.tone, NOBODY)]
            return labels
        case _:
            return {}
    return found | by_target(each)


def _for_a_blow(attack: Attack, hurt: bool) -> dict[str, str]:
    if attack.would:
        return {_HIT: "Hit"}
    return {value: label for value, (label, _, _) in SHARES.items()} if hurt else {}


def overrule(
    report: Report, actors: Actors[Sheet], ruling: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("", alternatives(report)[ruling], report.tone)
    result, only = result_of(ruling), target_of(ruling)
    match basis := basis_of(report):
        case Attack():
            _attack(outcome, report, basis, actors, result, only)
            hurt = {key for key, loss in basis.losses.items() if loss}
            impacts.overrule(BODY, context, outcome, basis, actors, hurt.__contains__, only=only)
        case Check():
            passed = result != NOBODY
            if not only:
                _check(outcome, report, basis, actors, result)
            for key, ward in basis.wards.items():
                if only in ("", key):
                    _ward(outcome, outcome.latest(actors[key]), ward, up=passed)
            impacts.overrule(BODY, context, outcome, basis, actors, lambda _: passed, only=only)
    outcome.basis = basis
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
    outcome: Outcome[Sheet],
    report: Report,
    attack: Attack,
    actors: Actors[Sheet],
    result: str,
    only: str,
) -> None:
    """This brings `attack` up to date, for a ruling on another of its targets."""
    _, times, over = SHARES.get(result, ("", 0, 1))
    total = 0
    for key in [only] if only else attack.losses:
        was = attack.losses[key]
        attack.losses[key] = loss = attack.would[key] if result == _HIT else was * times // over
        amend(outcome, actors[key], attack.attribute, was - loss)
        total += loss
    outcome.tone = "bad" if result == _MISS else "good" if any(attack.losses.values()) else "mixed"
    attacker = outcome.latest(actors[attack.by])
    if result == _HIT:
        outcome.passes = {attack.by: 1}
        outcome.verdict += f": {total} {attack.attribute.title()}" if total else ": no damage"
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


def _ward(outcome: Outcome[Sheet], bearer: Actor[Sheet], ward: Ward, *, up: bool) -> None:
    if up:
        protect(outcome, bearer, ward)
    else:
        wards = {k: each for k, each in bearer.sheet.wards.items() if k != ward.key}
        outcome.change(bearer, wards=wards)
