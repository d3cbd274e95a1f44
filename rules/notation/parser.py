"""Reading a whole roll. Every piece of it is either understood or refused, never skipped."""

import re
from decimal import Decimal

from msgspec import structs

from rules.notation.formula import (
    FUNCTIONS,
    Formula,
    Group,
    Negative,
    Operation,
    Request,
    Several,
    Tagged,
    Throw,
    Variable,
    handfuls,
)
from rules.notation.handful import Handful, Select
from rules.notation.modifiers import read_handful, read_select
from rules.notation.scanner import Text, pattern, plain
from rules.refusal import Refusal

MAX_LENGTH = 200
MAX_DICE = 100
MAX_NUMBER = 1_000_000
MAX_THROWS = 20
MAX_DEPTH = 10

DIE = r"(?<![a-z])(?:\d*d(?:\d|%|f(?![a-z]))|\ddf|\d ?d ?\d)"
_CLOSERS = {"(": r"\)", "{": r"\}", "[[": r"\]\]"}
_OPENS = rf"(?:{'|'.join(FUNCTIONS)}|min|max)?(?:\(|\{{|\[\[)"
_STARTS_ROLL = rf"(?:{_OPENS}|[-+*\d ])*?{DIE}"

_COMMAND = pattern(r" ?/r(?:oll)?(?:(?![a-z])|(?=d[\d%]))")
_TIMES = pattern(rf" ?(\d+)(?: ?# ?|x | )(?={DIE}|{_OPENS})(?!d)|(\d+) ?# ?(?=d)")
_PLUS = pattern(r" ?([-+])")
_TIMES_OR_OVER = pattern(r" ?(//|[*×/÷%])")
_BY = pattern(r" ?x(?= ?[\d(])")
_NUMBER = pattern(r" ?(\d+(?:\.\d+)?|\.\d+)")
_OPEN = pattern(rf" ?({'|'.join(FUNCTIONS)}|min|max)? ?(\(|\{{|\[\[)")
_VARIABLE = pattern(r" ?(@\w*)")
_BARE_DIE = pattern(r" ?d[\d%]")
_COMMA = pattern(r" ?,")
_TAG = pattern(r" ?\[(?!\[)([^][]*)\]")
# Words are a tag where the sum plainly goes on after them, which it does not in "with +1 sword".
_WORDS = r"(?!x\b)[^\x00-@\[-`{-\x7f×÷][^\x00-\x1f!-&(-,./0-@\[-`{-\x7f×÷]*?"
_BARE_TAG = pattern(rf" ({_WORDS})(?= ?\+ ?{DIE}| - ?{DIE}| [-+] [\d(]|(?<! )\+\d| [-+]\d+$| ?\))")
_NEXT_THROW = rf"(?: ?[,;&|] ?(?:and |then )?| and | then )(?:/r(?:oll)? )?(?={_STARTS_ROLL})"
_SEPARATOR = pattern(_NEXT_THROW)
_COMMENT = pattern(r"(?: ?[#\\]| ! )(.*)")
_LABEL = pattern(rf"(?: ?[:,] ?| |(?=adv|dis)|[.?]?$)(.*?)(?={_NEXT_THROW}| ?#|$)")
_ROLLED_IN_PART = pattern(rf"{DIE}|(?:[+*×÷]| [-/%]) ?\d")
_EDGE_WORD = r"(?:adv|dis|disadv|(?:dis)?advantage)"
_EDGE = pattern(
    rf"^\(?{_EDGE_WORD}\b|\b(?:with|at) {_EDGE_WORD}\b|(?<!no)(?<!out) \(?{_EDGE_WORD}\)?$"
)
_SPELLED_OUT = r"(keep|drop|take)(p?ing)? (the )?(\d|high|low|best|worst)|re-?roll(ing)? (\d|ones)"
_SUM_IN_WORDS = r"(plus|minus|times|divided by) \d"
_IN_WORDS = pattern(
    rf"[ ,(]+(?:(?:and )?(?:{_SPELLED_OUT})|explod(e|ing)(?! \w)|{_SUM_IN_WORDS}(?!\d* \()"
    rf"|(?:with |at )?(?:dis)?advantage\b|(?:adv|dis|disadv)\b)"
)

# What is left over when notation stops making sense, and what its writer probably needs to know.
_HINTS = {
    r"(cs ?)?[<>=]": "A target goes straight after its dice, as in 5d6>=4. "
    "To note what a total must beat, use a label: d20+5 vs 15.",
    r"cs\b": "To count successes, give a target: 5d6>=4.",
    r"x ?\d": "Write (2d6+3)*2 to multiply, or 2#2d6+3 to roll it twice.",
    r"[)}\]]": "A bracket is closed that was never opened.",
    r"\( ?[-+]? ?d?\d": "Join brackets with a sign, as in 2*(1d8+1).",
    r"(k[hl]?|[dp][hl]|r[ro]|mi|ma)[<>=]*\d*$": "To keep, drop or reroll, write it straight "
    "after the dice, as in 4d6kh3+2.",
    r"d ?[\d%(]|\d+ ?d ?[\d%]": "Join dice with + or −, as in 2d6+1d8, or with a comma for two "
    "rolls. The number of dice and their sides are plain numbers.",
    rf"{_SPELLED_OUT}|explod(e|ing)$|{_SUM_IN_WORDS}": "Write that in signs, such as 4d6dl1 to "
    "drop the lowest, 2d20kh1 to keep the highest, 2d6ro1 to reroll ones, 3d6! to explode or "
    "d20+5.",
    r",?\d": "Join a number with + or −, as in 2d6+3, or put # before a label.",
}


def parse(typed: str) -> Request:
    if len(typed) > MAX_LENGTH:
        raise Refusal(f"A roll can be {MAX_LENGTH} characters long at most.")
    text = Text(typed)
    text.take(_COMMAND)
    times = int(found[1] or found[2]) if (found := text.take(_TIMES)) else 1
    throws = [_throw(text)]
    while text.take(_SEPARATOR):
        throws.append(_throw(text))
    label = text.as_typed(found) if (found := text.take(_COMMENT)) else ""
    if len(throws) == 1:
        label = " # ".join(filter(None, (throws[0].label, label)))
        throws = [Throw(throws[0].formula)]
    return request(throws * min(times, MAX_THROWS + 1), label)


def parse_sum(text: Text) -> Formula:
    """All of the text as one sum, which need have no dice."""
    formula = _sum(text, 0)
    if text.rest:
        raise _stuck(text)
    return formula


def request(throws: list[Throw], label: str) -> Request:
    """These throws, if they are within the limits."""
    if not 1 <= len(throws) <= MAX_THROWS:
        raise Refusal(f"Make 1 to {MAX_THROWS} rolls at once.")
    made = Request(tuple(throws), label)
    if sum(handful.number for handful in made.handfuls) > MAX_DICE:
        raise Refusal(f"Roll {MAX_DICE} dice at most.")
    return made


def speaks_of_the_roll(rest: str) -> bool:
    """Whether what follows a formula goes on with it in words: "4d6, drop the lowest"."""
    return bool(_IN_WORDS.match(rest))


def _throw(text: Text) -> Throw:
    formula = _sum(text, 0)
    counts = {handful.target is not None for handful in handfuls(formula)}
    if not counts:
        raise Refusal("Say which dice to roll, with their sides: 2d6+3, d20 or d%.")
    if len(counts) > 1:
        raise Refusal("A roll either adds dice up or counts successes. Give all a target, or none.")
    label = _label(text)
    if edge := _EDGE.search(plain(label)):
        formula = _with_edge(formula, "kl" if "dis" in edge[0].lower() else "kh")
    return Throw(formula, label)


def _sum(text: Text, depth: int) -> Formula:
    formula = _product(text, depth)
    while sign := text.take(_PLUS):
        formula = Operation(formula, sign[1].replace("-", "−"), _product(text, depth, sign[1]))
    return formula


def _product(text: Text, depth: int, after: str = "") -> Formula:
    formula = _signed(text, depth, after)
    # After a number, as in "d20+5 x3", an x more often means "three times over".
    while sign := text.take(_TIMES_OR_OVER) or (
        not isinstance(formula, Decimal) and text.take(_BY)
    ):
        typed = sign[0].strip().lower()
        spelled = {"*": "×", "x": "×", "/": "÷"}.get(typed, typed)
        formula = Operation(formula, spelled, _signed(text, depth, typed))
    return formula


def _signed(text: Text, depth: int, after: str) -> Formula:
    sign = text.take(_PLUS)
    formula = _value(text, depth, sign[1] if sign else after)
    if text.has_names:
        is_count = isinstance(formula, Variable | Group) and text.peek(_BARE_DIE)
        if is_count and (each := read_handful(text)):
            formula = Several(formula, each)
    elif tag := text.take(_TAG):
        formula = Tagged(formula, text.as_typed(tag))
    elif (tag := text.peek(_BARE_TAG)) and (depth or not text.rest[len(tag[0]) :].startswith(")")):
        if _EDGE.search(tag[1]):
            raise Refusal(f"Put “{tag[1]}” after the whole roll, as in d20+5 adv.")
        text.take(_BARE_TAG)
        formula = Tagged(formula, text.as_typed(tag))
    return Negative(formula) if sign and sign[1] == "-" else formula


def _value(text: Text, depth: int, after: str) -> Formula:
    if handful := read_handful(text):
        return handful
    if number := text.take(_NUMBER):
        if Decimal(number[1]) > MAX_NUMBER:
            raise Refusal(f"A number can be {MAX_NUMBER:,} at most.")
        return Decimal(number[1])
    if opened := text.take(_OPEN):
        return _group(text, depth + 1, (opened[1] or "").lower(), opened[2])
    if text.has_names:
        if variable := text.take(_VARIABLE):
            return Variable(variable[1])
        raise Refusal(f"Put a number, dice or a name {f'after the {after}' if after else 'here'}.")
    if re.search(r"[@?%&]\{|@\w", text.rest):
        raise Refusal("A roll cannot look up a sheet or ask a question. Type the number itself.")
    if after:
        raise Refusal(f"Put dice or a number after the {after}, or # before a label.")
    raise Refusal("Start with the dice to roll, such as 2d6+3, d20 or d%.")


def _group(text: Text, depth: int, function: str, opener: str) -> Formula:
    if depth > MAX_DEPTH:
        raise Refusal(f"Brackets can be {MAX_DEPTH} deep at most.")
    members = [_sum(text, depth)]
    while text.take(_COMMA):
        members.append(_sum(text, depth))
    if not text.take(pattern(f" ?{_CLOSERS[opener]}")):
        raise _stuck(text) if text.rest else Refusal(f"Close the {opener} that you opened.")
    if function in ("min", "max"):
        return Group(tuple(members), Select("kl" if function == "min" else "kh", 1))
    select = read_select(text, len(members)) if len(members) > 1 else None
    return Group(tuple(members), select, function)


def _label(text: Text) -> str:
    if text.peek(_SEPARATOR) or text.peek(_COMMENT):
        return ""
    if _hint(text) or not (found := text.take(_LABEL)):
        raise _stuck(text)
    if stray := _ROLLED_IN_PART.search(found[1]):
        raise Refusal(
            f"“{found[1][stray.start() :].strip()[:20]}” would not be rolled. Join it on with +, "
            "part two rolls with a comma, or put # before a label."
        )
    return text.as_typed(found)


def _hint(text: Text) -> str:
    rest = text.rest.lstrip()
    return next((hint for slip, hint in _HINTS.items() if pattern(slip).match(rest)), "")


def _stuck(text: Text) -> Refusal:
    if text.has_names:
        return Refusal("Join the parts with +, -, * or /, as in 2d6 + 2 * level.")
    return Refusal(
        _hint(text)
        or f"“{text.rest.split()[0]}” is not dice notation. Dice can take kh, kl, dh, dl, !, !!, "
        "ro, rr, min, max, >= and <=, and a label goes after a space."
    )


def _with_edge(formula: Formula, how: str) -> Formula:
    """Advantage or disadvantage: the d20 that a roll starts with is rolled twice."""
    match formula:
        case Handful(select=Select(kept)) if kept == how:
            return formula
        case Handful(number=1, sides=20, select=None, target=None):
            spelling = f"2{formula.spelling[1:]}{how}1"
            return structs.replace(formula, spelling=spelling, number=2, select=Select(how, 1))
        case Operation(left, sign, right) if isinstance(left, Decimal):
            return Operation(left, sign, _with_edge(right, how))
        case Operation(left, sign, right):
            return Operation(_with_edge(left, how), sign, right)
        case Tagged(inner, tag):
            return Tagged(_with_edge(inner, how), tag)
    raise Refusal(
        "Advantage and disadvantage need a roll that starts with one d20. "
        "For other dice, say what to keep, as in 3d6kh2, or put # before a label."
    )
