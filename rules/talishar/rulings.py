"""Overruling a result, with what follows from the result that the RM prefers."""

from collections.abc import Mapping

from msgspec import structs

from rules.outcome import Actor, Outcome
from rules.report import Award, Report
from rules.talishar.items import AttributeName
from rules.talishar.sheet import Sheet
from rules.talishar.traits import award, take_back
from rules.talishar.wounds import shift

NOBODY = "nobody"
SHARES = {
    "none": ("No damage", 0, 1),
    "half": ("Half damage", 1, 2),
    "double": ("Double damage", 2, 1),
}


def alternatives(report: Report) -> dict[str, str]:
    """A check's basis has 'track KEY' and 'xp KEY' for each roller; an attack's has 'loss KEY'."""
    if any(_by_character(report, "loss").values()):
        return {value: label for value, (label, _, _) in SHARES.items()}
    rollers = _by_character(report, "track")
    if len(rollers) == 1:
        results = {next(iter(rollers)): "Success", NOBODY: "Failure"}
    else:
        results = {key: f"{report.basis[f'name {key}']} wins" for key in rollers} | {NOBODY: "Tie"}
    return {value: label for value, label in results.items() if rollers and label != report.verdict}


def overrule(report: Report, actors: Mapping[str, Actor[Sheet]], result: str) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("", alternatives(report)[result], "mixed")
    if result in SHARES:
        _, times, over = SHARES[result]
        for key, loss in _by_character(report, "loss").items():
            _amend(outcome, actors[key], report, int(loss) - int(loss) * times // over)
        return outcome
    tracks = _by_character(report, "track")
    for earned in report.awards:
        if tracks.get(earned.character) == earned.track:
            take_back(outcome, outcome.latest(actors[earned.character]), earned)
    if result != NOBODY:
        earned = Award(result, str(tracks[result]), int(report.basis[f"xp {result}"]))
        award(outcome, outcome.latest(actors[result]), earned)
    return outcome


def _amend(outcome: Outcome[Sheet], target: Actor[Sheet], report: Report, levels: int) -> None:
    if target.kind != "player" and target.sheet.dead and levels > 0:
        # It died of this blow without anyone being asked, so a lighter one may leave it alive.
        alive = target.having(structs.replace(target.sheet, dead=False))
    else:
        alive = target
    lost: AttributeName = "mental" if report.basis["lost"] == "mental" else "physical"
    alive = shift(outcome, alive, lost, levels)
    if target.sheet.dead and alive.sheet.dying:
        outcome.update(alive, structs.replace(alive.sheet, dead=True))


def _by_character(report: Report, what: str) -> dict[str, str | int]:
    prefix = f"{what} "
    return {k.removeprefix(prefix): v for k, v in report.basis.items() if k.startswith(prefix)}
