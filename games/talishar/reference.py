"""Talishar's odds calculator, and the figures on its reference page."""

from typing import Any, NamedTuple

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from msgspec import structs

from rules.talishar.checks import Challenge
from rules.talishar.items import MAX_LEVEL
from rules.talishar.training import restart_at

EXAMPLE = {"level": "3", "task": "5", "modifier": "0"}
BARS = 20


class OddsForm(forms.Form):
    level = forms.IntegerField(min_value=0, max_value=MAX_LEVEL)
    task = forms.IntegerField(label="Task level", min_value=0, max_value=2 * MAX_LEVEL)
    modifier = forms.IntegerField(min_value=-MAX_LEVEL, max_value=MAX_LEVEL, required=False)
    as_written = forms.BooleanField(
        label="As written: sixes roll on only above CN 6", required=False
    )

    def clean_modifier(self) -> int:
        return self.cleaned_data["modifier"] or 0


class Bar(NamedTuple):
    """Placed in percentages, so that the chart fits any width and its labels keep their size."""

    test: Challenge
    x: str
    middle: str
    y: str
    height: str


@login_not_required
@require_safe
def odds(request: HttpRequest) -> HttpResponse:
    form = OddsForm(EXAMPLE | request.GET.dict())
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        test = Challenge(**form.cleaned_data)
        context |= {"test": test, "bars": _bars(test)}
    return render(request, "games/talishar/odds.html", context)


def _bars(test: Challenge) -> list[Bar]:
    """The chart starts just before the chance begins to fall, but always includes this task."""
    first = test.level + test.modifier - 4
    first = max(0, min(test.task - 1, max(first, test.task - BARS + 2)))
    width = 100 / BARS
    tests = (structs.replace(test, task=first + n) for n in range(BARS))
    return [
        Bar(
            each,
            x=f"{(n + 0.1) * width:.1f}%",
            middle=f"{(n + 0.5) * width:.1f}%",
            y=f"{1 - each.chance:.2%}",
            height=f"{each.chance:.2%}",
        )
        for n, each in enumerate(tests)
    ]


def reference_context() -> dict[str, Any]:
    return {
        "ladder": [(gap, Challenge(level=10, task=10 + gap)) for gap in range(-5, 6)],
        "courses": [(weeks, restart_at(weeks)) for weeks in range(1, 9)],
    }
