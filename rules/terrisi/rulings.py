"""Overruling a plain roll. Hits, wounds and fate have rulings of their own."""

from collections.abc import Mapping

from rules.outcome import Actor, Outcome
from rules.report import Report
from rules.terrisi.sheet import Sheet

OPPOSITES = {"Success": "Failure", "Failure": "Success", "Cast": "Fails", "Fails": "Cast"}


def alternatives(report: Report) -> dict[str, str]:
    other = OPPOSITES.get(report.verdict)
    return {other: other} if other else {}


def overrule(report: Report, actors: Mapping[str, Actor[Sheet]], result: str) -> Outcome[Sheet]:
    return Outcome("", result, "bad" if report.tone == "good" else "good")
