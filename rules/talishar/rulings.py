"""Overruling a result: what followed from it is taken back, and the other result's is applied.

A check's basis has "track KEY" and "xp KEY" for each roller. An attack's has "loss KEY" for each
target and, if it missed, "would KEY" for what one success would have cost them.
"""

from collections.abc import Mapping

from msgspec import json, structs

from rules import results
from rules.outcome import Actor, Outcome, RuleContext
from rules.report import Award, Report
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

_Actors = Mapping[str, Actor[Sheet]]


def alternatives(report: Report) -> dict[str, str]:
    if "lost" in report.basis:
        hurt = any(_by_character(report, "loss").values())
        shares = {value: label for value, (label, _, _) in SHARES.items() if hurt}
        if "by" not in report.basis:  # Version 1 kept too little to turn the roll itself.
            return shares
        return {_HIT: "Hit"} if _by_character(report, "would") else shares | {_MISS: "Miss"}
    if not (rollers := _by_character(report, "track")):
        return {}
    if len(rollers) == 1:
        results = {next(iter(rollers)): "Success", NOBODY: "Failure"}
    else:
        results = {key: f"{report.basis[f'name {key}']} wins" for key in rollers} | {NOBODY: "Tie"}
    return {value: label for value, label in results.items() if value != _winner(report)}


def overrule(
    report: Report, actors: _Actors, result: str, context: RuleContext[House] | None = None
) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("", alternatives(report)[result])
    if "lost" in report.basis:
        hurt = _attack(outcome, report, actors, result)
        results.overrule(BODY, context, outcome, report.basis, actors, hurt.__contains__)
    else:
        _check(outcome, report, actors, result)
        results.overrule(BODY, context, outcome, report.basis, actors, lambda _: result != NOBODY)
    return outcome


def _winner(report: Report) -> str:
    """An opposed check's tone is from the side of whoever rolled first."""
    rollers = list(_by_character(report, "track"))
    if len(rollers) > 1 and report.tone != "mixed":
        first = next(report.rolls).character
        return next(key for key in rollers if (key == first) == (report.tone == "good"))
    return rollers[0] if report.tone == "good" else NOBODY


def _check(outcome: Outcome[Sheet], report: Report, actors: _Actors, winner: str) -> None:
    tracks = {key: str(track) for key, track in _by_character(report, "track").items()}
    first = next((roll.character for roll in report.rolls), next(iter(tracks)))
    tie = winner == NOBODY and len(tracks) > 1
    outcome.tone = "good" if winner == first else "mixed" if tie else "bad"
    outcome.basis = {f"passed {key}": int(key == winner) for key in tracks if not tie}
    for earned in report.awards:
        if tracks.get(earned.character) == earned.track:
            take_back(outcome, outcome.latest(actors[earned.character]), earned)
    passed, roller = winner != NOBODY, outcome.latest(actors[first])
    if (swing := int(report.basis.get("swing", 0))) and (name := tracks[first]) in ATTRIBUTES:
        _amend(outcome, roller, name, swing if passed else -swing)
    if course := report.basis.get("course"):
        _course(outcome, roller, json.decode(str(course), type=Course), report, passed=passed)
    for key, ward in _by_character(report, "ward").items():
        _ward(outcome, outcome.latest(actors[key]), json.decode(str(ward), type=Ward), up=passed)
    if passed:
        earned = Award(winner, tracks[winner], int(report.basis[f"xp {winner}"]))
        award(outcome, outcome.latest(actors[winner]), earned)


def _attack(outcome: Outcome[Sheet], report: Report, actors: _Actors, result: str) -> set[str]:
    """It gives back the keys of those whom the blow now hurts."""
    lost: AttributeName = "mental" if report.basis["lost"] == "mental" else "physical"
    _, times, over = SHARES.get(result, ("", 0, 1))
    total, hurt = 0, set()
    for key, was in _by_character(report, "loss").items():
        loss = int(report.basis[f"would {key}"]) if result == _HIT else int(was) * times // over
        _amend(outcome, actors[key], lost, int(was) - loss)
        total += loss
        hurt |= {key} if loss else set()
    outcome.tone = "bad" if result == _MISS else "good" if total else "mixed"
    if result in (_HIT, _MISS):
        attacker, track = actors[str(report.basis["by"])], str(report.basis["with"])
        outcome.basis[f"passed {attacker.key}"] = int(result == _HIT)
        if result == _HIT:
            outcome.verdict += f": {total} {lost.title()}" if total else ": no damage"
            award(outcome, attacker, Award(attacker.key, track, int(report.basis["earns"])))
        for earned in report.awards:
            if (earned.character, earned.track) == (attacker.key, track):
                take_back(outcome, outcome.latest(attacker), earned)
    return hurt


def _amend(outcome: Outcome[Sheet], target: Actor[Sheet], name: AttributeName, levels: int) -> None:
    if target.kind != "player" and target.sheet.dead and levels > 0:
        # It died of this blow without anyone being asked, so a lighter one may leave it alive.
        alive = target.having(structs.replace(target.sheet, dead=False))
    else:
        alive = target
    alive = shift(outcome, alive, name, levels)
    if target.sheet.dead and alive.sheet.dying:
        outcome.update(alive, structs.replace(alive.sheet, dead=True))


def _course(
    outcome: Outcome[Sheet], actor: Actor[Sheet], course: Course, report: Report, *, passed: bool
) -> None:
    if passed:
        graduate(outcome, actor, course)
    elif on_sheet(actor.sheet, course.track):
        subject = trait(actor.sheet, course.track)
        before = structs.replace(subject, level=min(subject.level, course.level - 1))
        level, xp = carried_over(before, subject.xp + int(report.basis["had"]))
        outcome.tell(actor, f"{actor.true_name}'s {subject.name} is level {level} again.", "xp")
        outcome.update(actor, set_level(actor.sheet, subject, level, xp))


def _ward(outcome: Outcome[Sheet], bearer: Actor[Sheet], ward: Ward, *, up: bool) -> None:
    if up:
        protect(outcome, bearer, ward)
    else:
        wards = {k: each for k, each in bearer.sheet.wards.items() if k != ward.key}
        outcome.update(bearer, structs.replace(bearer.sheet, wards=wards))


def _by_character(report: Report, what: str) -> dict[str, str | int]:
    prefix = f"{what} "
    return {k.removeprefix(prefix): v for k, v in report.basis.items() if k.startswith(prefix)}
