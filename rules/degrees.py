"""How hard a called roll is, in a word. It is only shown: the numbers beside it decide the roll."""

from typing import Literal, get_args

Degree = Literal["easy", "fair", "hard", "severe", "heroic"]
DEGREES: tuple[Degree, ...] = get_args(Degree)


def graded(text: str, degree: Degree | None) -> str:
    """'Climbing (Easy)'."""
    return f"{text} ({degree.title()})" if degree else text
