"""Columns that hold a formula, or a number of uses."""

import re
from contextlib import suppress
from typing import Any

from django.forms import ValidationError

from characters.spreadsheets.cells import Column, Text, Values, Vocabulary
from characters.spreadsheets.numbers import SCIENTIFIC, refuse_date, whole
from rules import formulas, written
from rules.abilities.model import PER
from rules.counters import MAX_COUNT
from rules.names import fold
from rules.notation.parser import MAX_LENGTH
from rules.refusal import Refusal

NONE = "none"  # No such result at all, where an empty cell would mean the usual amount.
KIND = Text(name="kind", label="Kind")

NUMBER = re.compile(r"[-+]?[\d.,' ]+-*")
# Whoever types "1-6" means a range, and a spreadsheet takes that or "1/2" for a date.
TWO_NUMBERS = re.compile(r"\d+ ?[-/] ?\d+")
WORDS = re.compile(r"[^\W\d]+(?:[-' ][^\W\d]+)*+")
USES = re.compile(r"(\d{1,4})(?: uses?| charges?)? ?(?:/|(?:an?|per|each|every|between) )? ?(.*)")
REFILLS = {
    "": "never",
    "round": "round",
    **dict.fromkeys(["fight", "encounter"], "fight"),
    **dict.fromkeys(["rest", "rests"], "rest"),
    "day": "midnight",
    **dict.fromkeys(["game night", "night", "session"], "night"),
}


class Amount(Column):
    def tidied(self, cell: str) -> str:
        """Without what people put around a formula to make a spreadsheet leave it alone."""
        return super().tidied(cell).lstrip("='‘’ ").strip('"“” ')

    def value(self, text: str, known: Vocabulary) -> Any:
        refuse_date(text, "text")
        if TWO_NUMBERS.fullmatch(fold(text)):
            raise ValidationError("Write dice, such as 1d6, or a whole number.")
        if NUMBER.fullmatch(fold(text)) or SCIENTIFIC.fullmatch(fold(text)):
            text = whole(text).lstrip("+")
        if re.fullmatch(r"-\d+", text):
            raise ValidationError("An amount cannot be below 0.")
        try:
            amount = formulas.read(text, known.names)
            formulas.insist_exact(amount)
        except Refusal as refusal:
            raise ValidationError(explained(refusal)) from None
        return written.write(amount)

    def cell(self, value: Any) -> object:
        return f"({value})" if TWO_NUMBERS.fullmatch(str(value)) else value


class ResultAmount(Amount):
    def value(self, text: str, known: Vocabulary) -> Any:
        return NONE if fold(text) == NONE else super().value(text, known)


class DamageAmount(ResultAmount):
    def read(self, text: str, known: Vocabulary) -> Values:
        """'2d6 fire' gives the kind as well."""
        refuse_date(text, "text")
        text = re.sub(r"(?i) damage$", "", text)
        try:
            return super().read(text, known)
        except ValidationError:
            for space in reversed(list(re.finditer(" ", text[:MAX_LENGTH]))):
                amount, kind = text[: space.start()], text[space.end() :].strip("()[]")
                if _may_be_kind(kind, known):
                    with suppress(ValidationError):
                        return super().read(amount, known) | KIND.read(kind, known)
            raise


class Uses(Column):
    """'3', or '1 a fight'. Its value has the counter's `most` and `refills`."""

    def value(self, text: str, known: Vocabulary) -> Any:
        refuse_date(text, "text")
        with suppress(ValidationError):
            text = whole(text)
        if not (found := USES.fullmatch(fold(text))) or found[2] not in REFILLS:
            raise ValidationError(
                f"Write a number up to {MAX_COUNT}, alone or with: {', '.join(PER.values())}."
            )
        return {"most": int(found[1]), "refills": REFILLS[found[2]]} if int(found[1]) else None

    def cell(self, value: Any) -> object:
        return value and f"{value['most']} {PER.get(value['refills'], '')}".strip()


def explained(refusal: Refusal) -> str:
    """A formula's mistake, with the place where it is."""
    if not isinstance(refusal, formulas.Mistake):
        return str(refusal)
    part = refusal.typed[refusal.start : refusal.end]
    # A formula that stops short is blamed on its last sign, which is no help to point at.
    is_at_the_end = refusal.end >= len(refusal.typed) and not re.search(r"\w", part)
    is_plain = is_at_the_end or part in ("", refusal.typed) or f"“{part}”" in str(refusal)
    return str(refusal) if is_plain else f"{refusal} See “{part}”."


def _may_be_kind(words: str, known: Vocabulary) -> bool:
    """In '2 level' or '2 Magic' it is more likely that a sign is missing."""
    if fold(words) in known.kinds:
        return True
    if not WORDS.fullmatch(words):
        return False
    named = {fold(ref.name) for refs in known.names.values() for ref in refs} | {"level", "dealt"}
    return named.isdisjoint([fold(words), *fold(words).split()])
