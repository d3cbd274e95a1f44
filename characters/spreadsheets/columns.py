"""A catalogue list as columns: their headings, and reading and writing their cells."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django import forms

from campaigns.game import CREATURE, CatalogueList
from characters.spreadsheets.numbers import whole
from characters.spreadsheets.writing import as_typed
from common.record_forms import OptionField, RecordForm
from rules.names import fold

SECRET = "secret"
TRUTHS = dict.fromkeys(["yes", "y", "true", "1", "x", "✓"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "-"], False
)
PRICE, COIN = "price", "coin"
NOTHING = {"", "-", "--", "n/a"}
# British and American spellings match the same heading.
SPELLINGS = {"defence": "defense", "armour": "armor", "armoured": "armored"}
# Headings that stand for a field when no column has that field's own.
STAND_INS = {"item": "name", "item name": "name", "cost": PRICE}
PRICED = re.compile(r"([-+]?\d[-\d.,' ]*?) ?([a-z]+)\.?(?: (?:crown|piece|coin)s?)?")
# A cell that is formatted as money is saved with the sign of the computer's own currency.
CURRENCY = re.compile(r"^[$£€¥₹¤] ?(?=[-\d])|(?<=[-\d]) ?(?:[$£€¥₹¤]|coins?)$")
EACH = re.compile(r" (?:each|ea\.?|apiece)$")
SEVERAL_COINS = re.compile(r"\d ?[a-z]+[.,]? (?:and )?\d")
ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|NAME\?|N/A|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:\d{3}")


class Columns:
    def __init__(self, kind: CatalogueList) -> None:
        self.fields = RecordForm(kind.record).fields
        if kind.slug != CREATURE:
            self.fields[SECRET] = forms.BooleanField(label="Secret", required=False, initial=False)
        self.labels = {name: str(field.label) for name, field in self.fields.items()}
        self._names = {_plain(name): name for name in self.fields}
        self._names |= {_plain(label): name for name, label in self.labels.items()}

    def named(self, headings: Sequence[str]) -> list[str]:
        """The field that each heading stands for, or "" for none."""
        plain = [_plain(heading) for heading in headings]
        unclaimed = self.fields.keys() - map(self._names.get, plain)
        known = {word: name for word, name in STAND_INS.items() if name in unclaimed} | self._names
        return [known.get(heading, "") for heading in plain]

    def read(self, name: str, cell: str) -> dict[str, Any]:
        """The values that a cell gives: its column's and, for "2 gp", the coin as well."""
        if ERROR.fullmatch(cell):
            raise forms.ValidationError(f"Its formula gives the error {cell}. Mend it there.")
        return self._price(cell) if name == PRICE else {name: self._value(name, cell)}

    def is_empty(self, name: str, cell: str) -> bool:
        """A dash counts as empty, except in a yes-or-no column, where it means no."""
        if isinstance(self.fields[name], forms.BooleanField):
            return not cell
        return name != "name" and fold(cell) in NOTHING

    def _price(self, cell: str) -> dict[str, Any]:
        text, coins = CURRENCY.sub("", EACH.sub("", fold(cell))), self.fields.get(COIN)
        if text == "free":
            return {PRICE: 0}
        if SEVERAL_COINS.search(text):
            raise forms.ValidationError("This names several coins. Give the price in one.")
        if not (priced := PRICED.fullmatch(text)):
            return {PRICE: self._value(PRICE, text)}
        if not isinstance(coins, OptionField):
            raise forms.ValidationError(
                f"This game has one kind of coin. Write the number without “{priced[2]}”."
            )
        return {PRICE: self._value(PRICE, priced[1]), COIN: _coin(coins, priced[2])}

    def _value(self, name: str, cell: str) -> Any:
        """An empty cell holds the field's default. Raises ValidationError."""
        field, text = self.fields[name], " ".join(as_typed(cell).split())
        if name == "name" and not any(map(str.isalnum, text)):
            raise forms.ValidationError("Every row needs a name.")
        if not text or self.is_empty(name, cell):
            return field.initial
        match field:
            case OptionField():
                return _option(field, text)
            case forms.BooleanField():
                if fold(text) not in TRUTHS:
                    raise forms.ValidationError("Write yes or no.")
                return TRUTHS[fold(text)]
            case forms.IntegerField():
                return field.clean(whole(text, expect_thousands=name == PRICE))
        return field.clean(text)


def _alike(words: str) -> str:
    return " ".join(SPELLINGS.get(word, word) for word in fold(words).split())


def _plain(heading: str) -> str:
    return _alike(re.sub(r"[\W_]+", " ", fold(heading)))


def _option(field: OptionField, text: str) -> Any:
    choices: list[tuple[str, str]] = field.choices  # type: ignore[assignment]
    if all(value.isdecimal() for value, _ in choices if value) and text[0].isdecimal():
        with suppress(forms.ValidationError):
            text = whole(text)
    for value, label in choices:
        if _alike(text) in (_alike(value), _alike(label)):
            return field.clean(value)
    raise forms.ValidationError(f"Use one of: {', '.join(v for v, _ in choices if v)}.")


def _coin(field: OptionField, unit: str) -> Any:
    choices: list[tuple[str, str]] = field.choices  # type: ignore[assignment]
    short = {coin[0] + end: coin for coin, _ in choices for end in ("", "p", "c")}
    return _option(field, short.get(unit, unit))
