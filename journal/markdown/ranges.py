"""The numbers at the head of a table's row: `3`, `-2 – -1`, `1, 2`, `96-00`, `<5`, `7 or more`."""

import re

from rules.notation.formula import MOST_TOTAL
from rules.notation.scanner import plain

LONGEST = 100
LEAST, BEYOND = -MOST_TOTAL, MOST_TOTAL + 1
PARITIES = {"odd": range(LEAST + 1, BEYOND, 2), "even": range(LEAST, BEYOND, 2)}

_N = r"([-+]? ?\d{1,9})%?"
_FEWER = r"(?:less|lower|fewer|under|below|down)"
_MORE = r"(?:more|higher|greater|better|over|above|up|upwards?)"
_TO = r" ?(?:-|--|to|through|thru|\.\.\.?|…|~|〜) ?"
# A name may follow the numbers, as in "10+ Strong hit". A word that could qualify them may not.
_NAME = r"(?:[.:)]?|(?:[.:)]| -)? (?!(?:or|and|to|plus)\b)[^\W\d]\D*)"


def _form(source: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{source}){_NAME}")


BETWEEN = _form(rf"{_N}{_TO}{_N}")
BELOW = _form(rf"(?:<|{_FEWER}(?: than)?) ?{_N}")
ABOVE = _form(rf"(?:>|{_MORE}(?: than)?) ?{_N}")
AT_MOST = _form(rf"(?:<=|=<|≤|≦|⩽|up to|at most) ?{_N}|{_N}(?: ?-| (?:or |and |& )?{_FEWER}\b)")
AT_LEAST = _form(rf"(?:>=|=>|≥|≧|⩾|at least) ?{_N}|{_N}(?: ?\+| plus| (?:or |and |& )?{_MORE}\b)")
ONE = _form(rf"[#=]?{_N}")
ASIDE = re.compile(r"(?<=\S) ?\([^()]*\)$|^(?:(?:nat|natural|rolls?|on|of|a) )+")
SEPARATOR = re.compile(
    rf"(?:[,;/&]|\b(?:or|and)\b)(?: or| and)? ?(?=[-+<>≤≥\d]|(?:{_FEWER}|{_MORE}) (?:than )?\d)"
)


def read(typed: str, top: int = 0) -> list[range]:
    """The ranges, or [] if any is unreadable. `top` is the face that a die shows as 0."""
    if len(typed) > LONGEST:
        return []
    tidy = re.sub(r"\b1,000\b", "1000", plain(typed).replace("‒", "-").lower())  # noqa: RUF001
    listed = [_one(each.strip(), top) for each in SEPARATOR.split(ASIDE.sub("", tidy))]
    return [span for spans in listed for span in spans] if all(listed) else []


def _one(typed: str, top: int) -> list[range]:
    if parity := PARITIES.get(typed.removesuffix("s")):
        return [parity]
    if found := BETWEEN.fullmatch(typed):
        return _between(found, top)
    for form in (AT_MOST, AT_LEAST, BELOW, ABOVE, ONE):
        if found := form.fullmatch(typed):
            number = _face(found[found.lastindex or 0], top if form in (ONE, AT_LEAST) else 0)
            low = {AT_MOST: LEAST, BELOW: LEAST, ABOVE: number + 1}.get(form, number)
            stop = {AT_LEAST: BEYOND, ABOVE: BEYOND, BELOW: number}.get(form, number + 1)
            return [range(low, stop)]
    return []


def _between(found: re.Match[str], top: int) -> list[range]:
    low, high = _number(found[1]), _number(found[2])
    if low >= 0 > high and "--" in found[0]:
        high = -high  # Two hyphens were typed for a dash.
    if low > 0:
        high = _face(found[2], top) if high == 0 else high
    elif low == 0 and top:
        return [range(1, high + 1), range(top, top + 1)]
    return [range(min(low, high), max(low, high) + 1)]


def _face(typed: str, top: int) -> int:
    return _number(typed) or {"00": 100, "000": 1000}.get(typed.strip(), top)


def _number(typed: str) -> int:
    return int(typed.replace(" ", ""))
