"""Parsing one handful of dice and its modifiers.

A spelling that Roll20, Foundry and Avrae give different meanings is refused, and the refusal
suggests unambiguous ones.
"""

import re
from typing import Any

from rules.notation.handful import FATE_SIDES, Again, Faces, Handful, Select
from rules.notation.scanner import Text, pattern
from rules.refusal import Refusal

MAX_SIDES = 1000

# Letters are a modifier only where they do not begin a label, as in "d20 khan's guard".
_ENDS = r"(?=(?:k[hl]?|d[hl]|x|cs|r[ro]|adv|dis)*(?![a-z'\x80-\xd6\xd8-\xf6\xf8-\U0010ffff]))"
_COMPARED = r"(?P<how>[<>] ?=|[<>=]) ?"
_FACES = rf"(?:{_COMPARED})?(?P<face>\d+)"

_DICE = pattern(r" ?(\d*) ?d(?: ?(\d+|%)|(f)(?![a-z]{3}))")
_REROLL = pattern(rf"(?: (?=r[ro][\d<>=]))?(?P<sign>r[ro])(?:{_FACES}|{_ENDS})")
_UNCLEAR_REROLL = pattern(rf"r(?:{_FACES}|{_ENDS})| r(?=[\d<>=])")
# `!>=4` has always been an explosion and then a target here, so `!` leaves that sign alone.
_BANG = pattern(rf"(?! ! [a-z]{{3}}) ?(?P<sign>!!?(?:[po]{_ENDS})?)(?:(?!> ?=){_FACES})?")
_EXPLODE = pattern(rf" ?(?P<sign>xo|x(?! ?[\d(])|(?<! )e(?=[\d<>=])){_ENDS}(?: ?{_FACES})?")
_UNCLEAR_X = pattern(r"x(\d+)")
_BOUND = pattern(r"(mi|ma)[nx]?(\d+)")
_SELECT = pattern(rf" ?(k[hl]?|d[hl]|(?<! )(?:p[hl]|d(?=\d))){_ENDS}(?: ?(\d+))?")
_TARGET = pattern(rf" ?(?P<sign>cs ?|(?=[<>]|(?<! )=)){_FACES}")
_BOTCH = pattern(rf"d?f{_FACES}")
_SORT = pattern(rf"s[ad]?{_ENDS}")

_ORDER = ("reroll", "explode", "least", "most", "select", "target", "botch")

Modifier = tuple[str, Any, str]  # A field of `Handful`, its value, and its spelling.


def read_handful(text: Text) -> Handful | None:
    if not (dice := text.take(_DICE)):
        return None
    number, fate = int(dice[1] or 1), bool(dice[3])
    sides = FATE_SIDES if fate else 100 if dice[2] in ("%", "00") else int(dice[2])
    if not number:
        raise Refusal("Roll at least one die.")
    if not 2 <= sides <= MAX_SIDES:
        raise Refusal(f"A die has 2 to {MAX_SIDES:,} sides.")
    bare = f"{number}d{'F' if fate else sides}"
    values: dict[str, Any] = {}
    spellings: dict[str, str] = {}
    while modifier := _modifier(text, bare, number, sides):
        field, value, spelling = modifier
        if field in values:
            raise Refusal(f"{bare}{spellings[field]} cannot take {spelling} as well.")
        values[field], spellings[field] = value, spelling
    if "target" in values and "explode" in values and spellings["target"][0] != ">":
        spellings["target"] = "cs" + spellings["target"]
    if fate and values.keys() & {"reroll", "explode"}:
        raise Refusal("Fate dice are neither rerolled nor exploded here.")
    if "botch" in values and "target" not in values:
        raise Refusal("Failures come off successes, so give a target too: 5d10>=8f1.")
    spelling = bare + "".join(spellings.get(field, "") for field in _ORDER)
    return Handful(spelling=spelling, number=number, sides=sides, fate=fate, **values)


def read_select(text: Text, among: int) -> Select | None:
    if not (found := text.take(_SELECT)):
        return None
    sign = found[1].lower().replace("p", "d")
    select = Select({"k": "kh", "d": "dl"}.get(sign, sign), int(found[2] or 1))
    kept = select.number if select.how[0] == "k" else among - select.number
    if not 1 <= kept <= among:
        raise Refusal(f"{found[0].strip()} must keep at least one die, and no more than it rolls.")
    return select


def _modifier(text: Text, bare: str, number: int, sides: int) -> Modifier | None:
    on: Faces | None
    text.take(_SORT)  # Dice are shown in the order that they fell.
    if found := text.take(_REROLL):
        once = found["sign"].lower() == "ro"
        on = _faces(found, inclusive=None if once else False) or Faces("=", 1)
        return "reroll", _again(Again(on, once), sides), found["sign"].lower() + _spelled(on)
    if found := text.take(_BANG) or text.take(_EXPLODE):
        return _explosion(found, sides)
    if found := text.take(_BOUND):
        field, sign = ("least", "min") if found[1].lower() == "mi" else ("most", "max")
        return field, int(found[2]), sign + found[2]
    if found := text.take(_BOTCH):
        on = _faces(found, inclusive=found[0][0] in "fF")
        return "botch", on, f"f{_spelled(on)}"
    if select := read_select(text, number):
        return "select", select, f"{select.how}{select.number}"
    if found := text.take(_TARGET):
        if found["sign"] and sides == 20 and number <= 2 and len(found["how"] or "") < 2:
            raise Refusal(f"Criticals are not marked, so leave out cs. To count, write {bare}>=19.")
        on = _faces(found, inclusive=False if found["sign"] else None)
        assert on is not None
        return "target", on, f"{on.how}{on.number}"
    if text.peek(_UNCLEAR_REROLL):
        raise Refusal(
            f"Tables differ on r. Write {bare}ro1 to reroll ones once, or {bare}rr1 to reroll "
            "until they are gone. Either takes a range, such as ro<=2."
        )
    if (found := text.peek(_UNCLEAR_X)) and int(found[1]) <= sides:
        raise Refusal(f"Write {bare}*{found[1]} to multiply, or {bare}x={found[1]} to explode.")
    return None


def _explosion(found: re.Match[str], sides: int) -> Modifier:
    sign = found["sign"].lower()
    on = _faces(found, inclusive=sign[0] == "!")
    again = Again(on or Faces("=", sides), "o" in sign, "!!" in sign, "p" in sign)
    spelling = found[0].replace(" ", "").lower() if on or sign != "x" else "!"
    return "explode", _again(again, sides), spelling


def _again(again: Again, sides: int) -> Again:
    faces = sum(map(again.on.hold, range(1, sides + 1)))
    if not faces:
        raise Refusal(f"A d{sides} never shows {again.on}.")
    if faces == sides and not again.once:
        raise Refusal(f"A d{sides} always shows {again.on}, so that would never stop.")
    return again


def _faces(found: re.Match[str], *, inclusive: bool | None) -> Faces | None:
    """A bare > or < is `inclusive` in Roll20 and not elsewhere, so is refused if both use it."""
    if not found["face"]:
        return None
    how, face = (found["how"] or "=").replace(" ", ""), int(found["face"])
    if how not in ("<", ">"):
        return Faces(how, face)
    beyond = face + (1 if how == ">" else -1)
    if inclusive is None:
        raise Refusal(
            "A bare > or < means different things at different tables. Write >= or <=: "
            f"{how}={face} takes in {face}, and {how}={beyond} does not."
        )
    return Faces(f"{how}=", face if inclusive else beyond)


def _spelled(on: Faces | None) -> str:
    return f"{on.how}{on.number}".removeprefix("=") if on else ""
