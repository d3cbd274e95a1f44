"""Dice as they are written in prose. A formula is offered whole or not at all.

This finds only how far the arithmetic round a die reaches. Whether that is a roll, and what it
means, is for the table's own parser to say.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from rules.notation.formula import FUNCTIONS, Request
from rules.notation.parser import parse, speaks_of_the_roll
from rules.refusal import Refusal

NEARBY = 60  # Characters on either side of a formula that can show it to be part of a longer one.

_GAP = r"[^\S\n]{0,3}+"
_DASH = "[-‐‑‒–—−]"  # noqa: RUF001
_TIMES = r"(?:[*×✕⋅∗÷^±]|(?<=\d)·|(?<= )%|//|[xX](?![a-ce-zA-Z]|d[a-z]))"  # noqa: RUF001
_SIGN = rf"(?:[+＋]|{_DASH}|{_TIMES}|/)"  # noqa: RUF001
_DIE = r"(?:\d++ (?=d\d)|\d*+)[dD](?:\d|%|[fF](?![a-z]{3}))"
_MODIFIERS = (
    r"(?>(?:(?![xX] ?[\d(])[a-zA-Z\d!]|=(?=\d)| ?(?:[<>]=?|[≥≤]) ?(?=\d)"
    r"| (?=(?:k[hl]|d[hl]|r[ro])\d)|\[\w{1,20}\])*)"
)
_NUMBER = r"\d++(?>(?:,\d{3}(?!\d))*)(?:\.\d++)?"
_BEST = r"(?:m(?:in|ax)\((?=[\dd])[^()\n]{1,60}\)|\{(?=[\dd])[^{}\n]{1,60}\}(?:[kd][hl]?\d*+)?)"
_OPEN = rf"(?:(?:{'|'.join(FUNCTIONS)})?\({_GAP})"
# The 7 of "7 (2d6)" is the average of the formula that follows, and no part of any.
_AVERAGE = rf"\d++ ?\( ?{_DIE}"
_TERM = (
    rf"(?!{_AVERAGE}){_OPEN}{{0,10}}(?:(?<![\w)]){_DASH})?"
    rf"(?:{_DIE}{_MODIFIERS}|{_NUMBER}|{_BEST})(?>(?:{_GAP}\))*)"
)
# Dice after a slash are another roll, as in "1d8/1d10".
_JOIN = rf"{_GAP}(?!/ ?{_DIE}){_SIGN}\s{{0,3}}+"
ARITHMETIC = re.compile(rf"(?<![a-zA-Z\d_]){_TERM}(?>(?:{_JOIN}{_TERM})*)")
DIE = re.compile(r"(?<![a-wyzA-WYZ])[dD](?:\d|%|F)|\d[dD][fF]")

# Words that stand for a number, which a page cannot look up.
_QUANTITY = (
    r"(?:(?i:level|lvl|rank|tier|mod|modifier|bonus|penalty|score|rating|skill|half|armou?r"
    r"|protection|toughness|strength|dexterity|constitution|intelligence|wisdom|charisma|agility"
    r"|speed|physical|mental|perception|will ?power|luck|str|dex|con|int|wis|cha)s?|[A-Z]{2,3})\b"
)
_SOME = rf"\(?(?:(?i:your|their|his|her|its|the) )?(?:[\w'’]+ )?{_QUANTITY}"
GOES_ON = re.compile(
    rf"(?!(?:[cegps]p|hp|xp|ft|k?m|lbs?)\b)[a-zA-Z_%½¼¾²³]|[.,]\d(?!\d*[dD]\d)"
    rf"|{_GAP}\+(?! ?{_AVERAGE})|{_GAP}(?:−|{_TIMES}){_GAP}[\w(½\ufffc]"
    rf"|[-‐‑–]\w|{_GAP}(?:{_DASH}{{1,2}}|/){_GAP}(?:{_SOME}|(?!{_DIE}|{_AVERAGE})[\d½])"  # noqa: RUF001
    rf"|\] ?{_SIGN} ?\d|{_GAP}\( ?(?:\+|{_DASH}|{_TIMES}) ?\d"
    rf"| (?:plus|minus|times|divided by) {_SOME}"
)
# "1d6 - Climbing" subtracts, and "1d6 - they flee" does not.
LESS_A_WORD = re.compile(rf" {_DASH} [\w\ufffc]+ ?(?:[).,;\n]|$)")
BEGAN_BEFORE = re.compile(
    rf"(?:[.#](?<=\w.)|#|{_QUANTITY}\)?{_GAP}(?:{_SIGN}| plus| minus| times){_GAP}"
    rf"|\d (?:plus|minus|times) |[%½][^\S\n]?{_SIGN} ?)\Z"
)
ADDED_TO_WORDS = re.compile(r"[\w)\ufffc](?: [+−] |\+)\Z")
# What joins two amounts that are each rolled: "1d8 slashing + 1d6 fire".
AND_ALSO = re.compile(r"\)?(?: [^\W\d]+| \ufffc){1,3} ?\+ ?")
# A dash that may be a separator and not a minus: "Room 3 - 1d6 rats", "1d6 - 1-3: rain".
NUMBERED = re.compile(rf"\d+(?:{_DASH}\d+)? [-–—] [^a-zA-Z]*d\S* \w")
LISTED = re.compile(rf" [-–—] \d+(?:{_DASH}\d+\b(?!d)| ?[:=])")
ROOM = re.compile(r"D\d")
PLURAL = re.compile(r"\ds$")


class DiceSpan(NamedTuple):
    start: int
    stop: int
    dice: str


@lru_cache(maxsize=1000)
def request_of(written: str) -> Request | None:
    """Parse exactly one roll, or give None. In prose, x multiplies and commas group digits."""
    typed = re.sub(r"(?<=\d),(?=\d{3})", "", re.sub(r"(?<!a)[xX](?= ?(?:[\d(]|d\d))", "*", written))
    try:
        request = parse(typed.replace("‒", "-"))  # noqa: RUF001
    except Refusal:
        return None
    return request if len(request.throws) == 1 and not request.label else None


def dice_in(text: str, *, heading: bool = False) -> Iterator[DiceSpan]:
    """The dice formulas in the text. Outside a table's `heading`, "D4" is a room's number."""
    if not DIE.search(text):
        return
    last = None
    for found in ARITHMETIC.finditer(text):
        if not DIE.search(found[0]):
            continue
        start, stop = _unbracketed(found)
        dice, after = text[start:stop], text[found.end() : found.end() + NEARBY]
        before = text[max(0, found.start() - NEARBY) : found.start()]
        is_another = last and AND_ALSO.fullmatch(text, last, found.start())
        last = found.end()
        if GOES_ON.match(after) or speaks_of_the_roll(after) or PLURAL.search(dice):
            continue
        if not is_another and (BEGAN_BEFORE.search(before) or ADDED_TO_WORDS.search(before)):
            continue
        if NUMBERED.match(dice + after) or LISTED.search(dice + after[:2]):
            continue
        if (heading or not (ROOM.match(dice) or LESS_A_WORD.match(after))) and request_of(dice):
            yield DiceSpan(start, stop, " ".join(dice.split()))


def _unbracketed(found: re.Match[str]) -> tuple[int, int]:
    """The match's span, without brackets that are unpaired or that enclose all of it."""
    text, (start, stop) = found.string, found.span()
    opened: list[int] = []
    closers: dict[int, int] = {}
    for bracket in re.compile(r"[()]").finditer(text, start, stop):
        if bracket[0] == "(":
            opened.append(bracket.start())
        elif opened:
            closers[opened.pop()] = bracket.start()
    paired = set(closers.values())
    while start < stop:
        if text[start].isspace() or start in opened[:10]:
            start += 1
        elif text[stop - 1].isspace() or (text[stop - 1] == ")" and stop - 1 not in paired):
            stop -= 1
        elif closers.get(start) == stop - 1:
            start, stop = start + 1, stop - 1
        else:
            break
    return start, stop
