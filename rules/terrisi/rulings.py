"""Overruling a result: what followed from it is taken back, and the other result's is applied."""

from collections.abc import Mapping

from msgspec import convert, structs

from rules import results
from rules.dice import Dice
from rules.outcome import Actor, Outcome, RuleContext
from rules.report import Report
from rules.terrisi import combat, fate, wounds
from rules.terrisi.house import House
from rules.terrisi.items import LOCATIONS
from rules.terrisi.sheet import Blow, Sheet

OPPOSITES = {"Success": "Failure", "Failure": "Success", "Cast": "Fails", "Fails": "Cast"}
_VERDICTS = {
    "check": ("Failure", "Success"),
    "spell": ("Fails", "Cast"),
    "curse": ("The curse takes hold", "In control"),
}

_Actors = Mapping[str, Actor[Sheet]]


def alternatives(report: Report) -> dict[str, str]:
    basis, passes = report.basis, report.tone != "good"
    match basis.get("roll"):
        case "attack":
            shots = int(basis["shots"])
            others = (hits for hits in range(shots + 1) if hits != len(_hits(report)))
            return {f"hits-{hits}": combat.verdict_for(hits, shots) for hits in others}
        case "fate":
            other, _ = fate.verdict_for(evil=bool(basis["evil"]), passed=passes)
        case str(roll):
            other = _VERDICTS[roll][passes]
        case _:  # Version 1 kept only the verdict.
            other = OPPOSITES.get(report.verdict, "")
    return {other: other} if other else {}


def overrule(
    report: Report, actors: _Actors, result: str, context: RuleContext[House] | None = None
) -> Outcome[Sheet]:
    """`context` rolls whatever the other result calls for."""
    context, basis = context or RuleContext(Dice(), House()), report.basis
    roller = str(basis.get("by") or next((roll.character for roll in report.rolls), ""))
    if basis.get("roll") == "attack":
        hits = int(result.removeprefix("hits-"))
        outcome = _attack(context, report, actors, hits)
    else:
        hits = int(report.tone != "good")
        outcome = Outcome("", result, "good" if hits else "bad")
    if basis.get("roll") == "spell":
        results.overrule(wounds.BODY, context, outcome, basis, actors, lambda _: bool(hits))
    elif basis.get("roll") == "fate":
        fate.turn_fate(outcome, actors[roller], passed=bool(hits))
    elif basis.get("roll") == "curse" and hits:
        actor = fate.move_fate(outcome, actors[roller], fate.CURSE_COST)
        evil = bool(basis["evil"])
        outcome.update(
            actor, actor.sheet.with_fate(evil=evil, offered=actor.sheet.fate.offered and evil)
        )
    elif basis.get("roll") == "curse":
        fate.lose(context.dice, outcome, actors[roller], fate.CURSE_COST)
    outcome.basis = {f"passed {roller}": hits}
    return outcome


def is_in_the_way(report: Report, result: str, actor: Actor[Sheet]) -> bool:
    """Of an attack, only the hits that now miss need be as it left them."""
    basis = report.basis
    if basis.get("roll") != "attack":
        return True
    missing = _hits(report)[int(result.removeprefix("hits-")) :]
    theirs = [basis[f"hit {shot}"] for shot in missing if basis[f"shot {shot}"] == actor.key]
    return any(theirs) or actor.sheet.blows.count(convert(basis, Blow)) < len(theirs)


def _attack(
    context: RuleContext[House], report: Report, actors: _Actors, hits: int
) -> Outcome[Sheet]:
    """The last shots that hit now miss, or the first that missed now hit."""
    basis, landed, shots = report.basis, _hits(report), int(report.basis["shots"])
    outcome: Outcome[Sheet] = Outcome(
        "", combat.verdict_for(hits, shots), "good" if hits else "bad"
    )
    blow = convert(basis, Blow)
    for shot in landed[hits:]:
        target = outcome.latest(actors[str(basis[f"shot {shot}"])])
        if (location := basis[f"hit {shot}"]) in LOCATIONS:
            wounds.shift(outcome, target, location, int(basis[f"lost {shot}"]))
        elif blow in (waiting := list(target.sheet.blows)):
            waiting.remove(blow)
            outcome.update(target, structs.replace(target.sheet, blows=tuple(waiting)))
    missed = [shot for shot in range(shots) if shot not in landed]
    for shot in missed[: max(0, hits - len(landed))]:
        target = outcome.latest(actors[str(basis[f"shot {shot}"])])
        if not target.sheet.gone:
            combat.land_blow(context, outcome, target, blow)
    struck = {basis[f"shot {shot}"] for shot in [*landed, *missed][:hits]}
    results.overrule(wounds.BODY, context, outcome, basis, actors, struck.__contains__)
    return outcome


def _hits(report: Report) -> list[int]:
    return [shot for shot in range(int(report.basis["shots"])) if f"hit {shot}" in report.basis]
