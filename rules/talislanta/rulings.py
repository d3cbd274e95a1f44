"""Overruling a result: another row of the Action Table, or other damage from a blow."""

from collections.abc import Mapping

from rules.outcome import Actor, Outcome
from rules.report import Report
from rules.talislanta import wounds
from rules.talislanta.action_table import Result
from rules.talislanta.items import MAX_POINTS
from rules.talislanta.sheet import Sheet


def alternatives(report: Report) -> dict[str, str]:
    """A blow whose damage was only suggested has none: the GM is asked about that anyway."""
    if "result" in report.basis:
        return {each.name: each.value for each in Result if each.name != report.basis["result"]}
    if dealt := int(report.basis.get("damage", 0)):
        amounts = (0, dealt // 2, min(MAX_POINTS, 2 * dealt))
        return {str(points): f"{points or 'No'} damage" for points in amounts if points != dealt}
    return {}


def overrule(report: Report, actors: Mapping[str, Actor[Sheet]], result: str) -> Outcome[Sheet]:
    if "result" in report.basis:
        return Outcome("", Result[result].value, Result[result].tone)
    return wounds.amend(actors[str(report.basis["target"])], int(report.basis["lost"]), int(result))
