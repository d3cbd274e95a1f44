"""A catalogue list as columns: their headings, and reading and writing their cells."""

import re
from contextlib import suppress
from decimal import Decimal
from typing import Any

from django import forms

from campaigns.game import CREATURE, CatalogueList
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
WHOLE = re.compile(r"([-+]?\d+)(?:[.,]0{1,2})?")
# A spreadsheet's arithmetic is exact to 15 digits, and it may write 17.
ALMOST_WHOLE = re.compile(r"[-+]?\d{1,10}[.,](?:0{6}|9{6})\d*")
SCIENTIFIC = re.compile(r"[-+]?\d(?:[.,]\d{1,15})?e\+?0?\d")
GROUPED = re.compile(r"[-+]?\d{1,3}(?:[.,' ]\d{3})+")
PRICED = re.compile(r"(.*\d) ?([a-z]+)\.?(?: (?:crown|piece|coin)s?)?")
ERROR = re.compile(r"#(?:REF!|DIV/0!|VALUE!|NAME\?|N/A|NUM!|NULL!|SPILL!|CALC!|ERROR!)|Err:\d{3}")
MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(rf"\d{{1,4}}([-/.])\d\d?\1\d|\d+:\d\d|\d+[- ]{MONTH}|{MONTH}[- ]\d")


class Columns:
    def __init__(self, kind: CatalogueList) -> None:
        self.fields = RecordForm(kind.record).fields
        if kind.slug != CREATURE:
            self.fields[SECRET] = forms.BooleanField(label="Secret", required=False, initial=False)
        self.labels = {name: str(field.label) for name, field in self.fields.items()}
        self._names = {_plain(name): name for name in self.fields}
        self._names |= {_plain(label): name for name, label in self.labels.items()}

    def named(self, heading: str) -> str:
        """The field that a heading stands for, if any."""
        return self._names.get(_plain(heading), "")

    def read(self, name: str, cell: str) -> dict[str, Any]:
        """The values that a cell gives: its column's and, for "2 gp", the coin as well."""
        if ERROR.fullmatch(cell):
            raise forms.ValidationError(f"Its formula gives the error {cell}. Mend it there.")
        coins = self.fields.get(COIN)
        priced = name == PRICE and PRICED.fullmatch(fold(cell))
        if priced and isinstance(coins, OptionField):
            return {PRICE: self._value(name, priced[1]), COIN: _coin(coins, priced[2])}
        return {name: self._value(name, cell)}

    def is_empty(self, name: str, cell: str) -> bool:
        """A dash counts as empty, except in a yes-or-no column, where it means no."""
        if isinstance(self.fields[name], forms.BooleanField):
            return not cell
        return name != "name" and fold(cell) in NOTHING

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
                return field.clean(_whole(text))
        return field.clean(text)


def _alike(words: str) -> str:
    return " ".join(SPELLINGS.get(word, word) for word in fold(words).split())


def _plain(heading: str) -> str:
    return _alike(re.sub(r"[\W_]+", " ", fold(heading)))


def _option(field: OptionField, text: str) -> Any:
    choices: list[tuple[str, str]] = field.choices  # type: ignore[assignment]
    if all(value.isdecimal() for value, _ in choices if value) and text[0].isdecimal():
        with suppress(forms.ValidationError):
            text = _whole(text)
    for value, label in choices:
        if _alike(text) in (_alike(value), _alike(label)):
            return field.clean(value)
    raise forms.ValidationError(f"Use one of: {', '.join(v for v, _ in choices if v)}.")


def _coin(field: OptionField, unit: str) -> Any:
    choices: list[tuple[str, str]] = field.choices  # type: ignore[assignment]
    short = {coin[0] + end: coin for coin, _ in choices for end in ("", "p", "c")}
    return _option(field, short.get(unit, unit))


def _whole(text: str) -> str:
    text = fold(text)
    if GROUPED.fullmatch(text):
        # 1.000 is one in London and a thousand in Berlin.
        raise forms.ValidationError("Write it with no separator, such as 1000.")
    if whole := WHOLE.fullmatch(text):
        return whole[1]
    if ALMOST_WHOLE.fullmatch(text):
        return str(round(float(text.replace(",", "."))))
    if SCIENTIFIC.fullmatch(text):
        return _whole(f"{Decimal(text.replace(',', '.')).normalize():f}")
    if DATE.match(text):
        raise forms.ValidationError(
            "This is a date or a time, where a number belongs. Format the cell as a number, and "
            "type it again."
        )
    if text.startswith("="):
        raise forms.ValidationError("This is a formula with no result. Write the number itself.")
    raise forms.ValidationError("Write a whole number.")
