"""Showing what typed dice would be matched to, by running an action and then taking it back."""

from django.http import HttpRequest

from campaigns.writing import Action
from rules.notation.faces import matched


class Rehearsed(Exception):
    """It leaves the view and its transaction, so nothing is written."""


def is_rehearsal(request: HttpRequest) -> bool:
    return "Rehearsal" in request.headers


def conclude(action: Action) -> Rehearsed:
    return Rehearsed(matched(roll for entry in action.entries for roll in entry.report.rolls))
