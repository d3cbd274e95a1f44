"""Physical dice: the order in which typed faces are used, and what they were matched to."""

from collections.abc import Iterable

from rules.report import Die, Roll

ORDER = "Type one die at a time. If it rolls on, type what follows before the next die: 6+2, 1, 4."


def matched(rolls: Iterable[Roll]) -> str:
    """Without successes, which may be against a number that the roller is not to know."""
    dice = [die for roll in rolls if roll.typed for die in roll.dice]
    return f"Read as {' · '.join(map(_matched, dice))}." if dice else "This uses no physical dice."


def _matched(die: Die) -> str:
    if die.fate:
        return f"dF: {('minus', 'blank', 'plus')[die.faces[0] - 1]}"
    return f"d{die.sides}: {' then '.join(map(str, die.faces))}"
