"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from msgspec import structs

from rules import impacts
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.report import Award, Report
from rules.talishar.basis import Attack, Check, basis_of
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, AttributeName
from rules.talishar.powers import protect
from rules.talishar.sheet import Course, Sheet, Ward
from rules.talishar.training import graduate
from rules.talishar.traits import award, carried_over, on_sheet, set_level, take_back, trait
from rules.talishar.wounds import BODY, shift

NOBODY = "nobody"
SHARES = {
    "none": ("No damage", 0, 1),
    "half": ("Half damage", 1, 2),
    "double": ("Double damage", 2, 1),
}
_HIT, _MISS = "hit", "miss"


def alternatives(report: Report) -> dict[str, str]:
    match basis_of(report):
        case Attack(would=would) if would:
            return {_HIT: "Hit"}
        case Attack(losses=losses):
            shares = {value: label for value, (label, _, _) in SHARES.items()}
            return (shares if any(losses.values()) else {}) | {_MISS: "Miss"}
        case Check(rollers=[roller]):
            return {NOBODY: "Failure"} if report.tone == "good" else {roller.key: "Success"}
        case Check(rollers=[first, second]):
            labels = {each.key: f"{each.name} wins" for each in (first, second)} | {NOBODY: "Tie"}
            del labels[{"good": first.key, "bad": second.key}.get(report.tone, NOBODY)]
            return labels
    return {}


def overrule(
    report: Report, actors: Actors[Sheet], result: str, context: RuleContext[House]
) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("", alternatives(report)[result])
    match basis := basis_of(report):
        case Attack():
            hurt = _attack(outcome, report, basis, actors, result)
            impacts.overrule(BODY, context, outcome, basis, actors, hurt.__contains__)
        case Check():
            _check(outcome, report, basis, actors, result)
            impacts.overrule(BODY, context, outcome, basis, actors, lambda _: result != NOBODY)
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
        _amend(outcome, roller, name, check.swing if passed else -check.swing)
    if check.course:
        _course(outcome, roller, check.course, check.had, passed=passed)
    for key, ward in check.wards.items():
        _ward(outcome, outcome.latest(actors[key]), ward, up=passed)
    if passed:
        earned = Award(winner, rollers[winner].track, rollers[winner].xp)
        award(outcome, outcome.latest(actors[winner]), earned)


def _attack(
    outcome: Outcome[Sheet], report: Report, attack: Attack, actors: Actors[Sheet], result: str
) -> set[str]:
    """Returns the keys of those whom the blow now hurts."""
    _, times, over = SHARES.get(result, ("", 0, 1))
    total, hurt = 0, set()
    for key, was in attack.losses.items():
        loss = attack.would[key] if result == _HIT else was * times // over
        _amend(outcome, actors[key], attack.attribute, was - loss)
        total += loss
        hurt |= {key} if loss else set()
    outcome.tone = "bad" if result == _MISS else "good" if total else "mixed"
    if result in (_HIT, _MISS):
        attacker = actors[attack.by]
        outcome.passes = {attack.by: int(result == _HIT)}
        if result == _HIT:
            outcome.verdict += f": {total} {attack.attribute.title()}" if total else ": no damage"
            award(outcome, attacker, Award(attack.by, attack.track, attack.earns))
        for earned in report.awards:
            if (earned.character, earned.track) == (attack.by, attack.track):
                take_back(outcome, outcome.latest(attacker), earned)
    return hurt


def _amend(outcome: Outcome[Sheet], target: Actor[Sheet], name: AttributeName, levels: int) -> None:
    alive = target
    if target.kind != "player" and target.sheet.dead and levels > 0:
        # A non-player dies without the RM's confirmation, so a lighter blow may leave it alive.
        alive = target.having(structs.replace(target.sheet, dead=False))
    alive = shift(outcome, alive, name, levels)
    if target.sheet.dead and alive.sheet.dying:
        outcome.change(alive, dead=True)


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
