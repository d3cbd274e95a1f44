"""Whether a chat message is a roll. A mistyped roll is refused, and never sent as chat."""

from collections.abc import Iterator
from contextlib import suppress

from rules.notation.formula import Request
from rules.notation.parser import DIE, MAX_LENGTH, parse, request
from rules.notation.scanner import Text, pattern, plain
from rules.refusal import Refusal

# Dice, or an attempt at them: "d(6)", "(n)d6", "2d", "1dc", "?{How many}d6".
_ATTEMPT = pattern(
    rf"{DIE}|^d \d|(?<![a-z])\d*d[({{\[@?]|\dd[a-z]?(?=$|[-+*!])|(?<![a-z])[nx]d\d|^\d+w\d+\b"
)
# What can come before the dice in a formula, though it has letters in it.
_NOT_WORDS = pattern(r"[@?%&]\{[^}]*\}?|@[\w.]+|\[[^][]*\]|[\w.]+\(|\w+ ?[+*]|\dx")
# Dice that are what a sentence is about: "D4 is the room", "d20s hate me", "2d6 or 3d6?".
# A question is still a label: "d20 is he lying?".
_SUBJECT = pattern(
    r"\W*\d*d\d+(?:[-+]\d+)?(?:'?s [a-z]|\?| or \d*d\d+\?|,? (?:is|are|was|were|has|have|had"
    r"|does|did"
    r"|would|should|could|might|must|seems?|looks|sounds|feels|means|leads|contains|holds|opens"
    r"|connects|goes|can|cannot|will(?= (?:be|do|not)\b)|[a-z]+n['’]t|but|because|sucks|please)\b"
    r"(?! (?:i|we|he|she|they|it|there|anyone)\b))"
)
_INLINE = pattern(r"\[\[((?:[^][]|\[[^][]*\]|\[\[[^][]*\]\])*)\]\]")
# A roll or a mention, which look like the start of a formula: "@Ana [[d20]] hits".
_OPENS_SENTENCE = pattern(r"\[\[|(?:@\w+,? )+\[\[")
_INTRODUCED = pattern(r"(?:r|roll) (.*)|([^:]{1,40}): (.*)")
_QUOTED = pattern(r'[`"“]+([^`"“”]*)[`"”]+')


def spot(typed: str) -> Request | None:
    """The roll that a message asks for, or None if it is talk."""
    typed = quoted[1] if (quoted := _QUOTED.fullmatch(typed)) else typed
    text = Text(typed[: 2 * MAX_LENGTH])
    if not _opens_with_dice(text.rest):
        return in_sentence(typed) or _introduced(text)
    try:
        return parse(typed)
    except Refusal:
        if _OPENS_SENTENCE.match(typed) and (sentence := in_sentence(typed)):
            return sentence
        raise


def brackets(typed: str) -> Iterator[tuple[int, int, bool]]:
    """Where each pair of double brackets starts and stops, and whether it holds a roll."""
    for found in _INLINE.finditer(plain(typed)):
        yield *found.span(), found[1].startswith("/") or _opens_with_dice(found[1])


def _opens_with_dice(text: str) -> bool:
    if _SUBJECT.match(text) or not (dice := _ATTEMPT.search(text)):
        return False
    return not any(map(str.isalpha, _NOT_WORDS.sub("", text[: dice.start()])))


def in_sentence(typed: str) -> Request | None:
    """Rolls within a sentence: "I swing [[d20+5]] for [[d8]]"."""
    rolls = [typed[start + 2 : stop - 2] for start, stop, rolled in brackets(typed) if rolled]
    if not rolls:
        return None
    words = _INLINE.sub("…", typed)
    if pattern(rf"{DIE}|… ?(?:[-+*/] ?[\d…]|d[\d…])|\bd…").search(words):
        raise Refusal("Put the whole of each roll between [[ and ]], with plain numbers of dice.")
    return request([throw for each in rolls for throw in parse(each).throws], words)


def _introduced(text: Text) -> Request | None:
    """Nothing but dice, after a word for them: "roll 2d6", "Stealth: d20+5"."""
    found = text.peek(_INTRODUCED)
    if not found or not _opens_with_dice(formula := found[1] or found[3]):
        return None
    with suppress(Refusal):
        asked = parse(formula)
        if not asked.label:
            return asked._replace(label=text.as_typed(found, 2))
    return None
