"""Physical dice: the order in which typed faces are used, and what they were matched to."""

import re
from collections.abc import Iterable

from rules.refusal import Refusal
from rules.report import Die, Roll

MAX_FACES_LENGTH = 1000
ORDER = "Type one die at a time. If it rolls on, type what follows before the next die: 6+2, 1, 4."


def parse_faces(text: str) -> list[int]:
    """Physical dice in the order that they fell, such as "6+3, 4 1"."""
    if len(text) > MAX_FACES_LENGTH:
        raise Refusal(f"Typed dice can be {MAX_FACES_LENGTH:,} characters long at most.")
    faces = re.findall(r"[^\s,+;]+", text)
    for face in faces:
        if not face.isdecimal():
            raise Refusal(f"“{face[:20]}” is not a face. Type numbers only, such as 6+3, 4, 1.")
    return [int(face) for face in faces]


def matched(rolls: Iterable[Roll]) -> str:
    """Without successes, which may be against a number that the roller is not to know."""
    dice = [die for roll in rolls if roll.typed for die in roll.dice]
    return f"Read as {' · '.join(map(_matched, dice))}." if dice else "This uses no physical dice."


def _matched(die: Die) -> str:
    if die.fate:
        return f"dF: {('minus', 'blank', 'plus')[die.faces[0] - 1]}"
    return f"d{die.sides}: {' then '.join(map(str, die.faces))}"
