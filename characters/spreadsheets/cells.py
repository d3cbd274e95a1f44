"""Columns for single fields, and how their cells are read and written.

A column's value is plain data, as `rules.written` has it: a reference is a name.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django import forms
from django.forms import ValidationError

from characters.spreadsheets.numbers import whole
from rules.fields import NAME_LENGTH
from rules.formulas import Names
from rules.names import fold
from rules.words import minus

Values = dict[str, Any]  # By the names of their columns.

TRUTHS = dict.fromkeys(["yes", "y", "true", "1", "x", "✓"], True) | dict.fromkeys(
    ["no", "n", "false", "0", "-"], False
)
NOTHING = {"", "-", "--", "n/a"}
# British and American spellings are the same word.
SPELLINGS = {"defence": "defense", "armour": "armor", "armoured": "armored"}
# A name that has a separator in it is quoted, and its own quotation marks are doubled.
LISTED = re.compile(r'\s*+(?:["“]((?:[^"”]|"")*+)["”]\s*+(?=[,;]|$)|([^,;]*+))[,;]?')
RANKED = re.compile(r"(.*[^ :=])(?: ?[:=] ?| )\(?\+?(\d{1,4}) ?%?\)?")


@dataclass(frozen=True)
class Vocabulary:
    """What a campaign's cells may name."""

    names: Names
    kinds: frozenset[str]  # Of damage, folded.

    @cached_property
    def skills(self) -> set[str]:
        return {fold(ref.name) for ref in self.names["skills"]}


@dataclass(frozen=True, kw_only=True)
class Column:
    name: str
    label: str
    default: Any = None  # What an empty cell means.
    path: tuple[str, ...] = ()  # Its field in the record. Without one, its layout places it.
    heading: str = ""  # What a file calls it, if that is not its label.

    def is_empty(self, cell: str) -> bool:
        return fold(cell) in NOTHING

    def tidied(self, cell: str) -> str:
        return " ".join(cell.split())

    def read(self, text: str, known: Vocabulary) -> Values:
        """The values that a cell gives, which may be another column's too."""
        return {self.name: self.value(text, known)}

    def value(self, text: str, known: Vocabulary) -> Any:
        """Raises ValidationError."""
        raise NotImplementedError

    def cell(self, value: Any) -> object:
        return value

    def said(self, value: Any) -> str:
        """As the preview and the log write it."""
        cell = self.cell(value)
        return minus(cell) if isinstance(cell, int) else str(cell or "none")


@dataclass(frozen=True, kw_only=True)
class Text(Column):
    longest: int | None = NAME_LENGTH

    def tidied(self, cell: str) -> str:
        """Only a long text keeps its lines."""
        if self.longest and self.longest <= NAME_LENGTH:
            return super().tidied(cell)
        return "\n".join(" ".join(line.split()) for line in cell.strip().splitlines())

    def value(self, text: str, known: Vocabulary) -> Any:
        return forms.CharField(max_length=self.longest).clean(text)


class Title(Text):
    """The name of the row's own thing."""

    def is_empty(self, cell: str) -> bool:
        return False

    def value(self, text: str, known: Vocabulary) -> Any:
        if not any(map(str.isalnum, text)):
            raise ValidationError("Every row needs a name.")
        return super().value(text, known)


@dataclass(frozen=True, kw_only=True)
class Number(Column):
    least: int | None = None
    most: int | None = None

    def value(self, text: str, known: Vocabulary) -> Any:
        return self.within_limits(whole(text))

    def within_limits(self, digits: str) -> Any:
        return forms.IntegerField(min_value=self.least, max_value=self.most).clean(digits)


class Truth(Column):
    def is_empty(self, cell: str) -> bool:
        """A dash means no."""
        return not cell

    def value(self, text: str, known: Vocabulary) -> Any:
        if fold(text) not in TRUTHS:
            raise ValidationError("Write yes or no.")
        return TRUTHS[fold(text)]

    def cell(self, value: Any) -> object:
        return "yes" if value else "no"


@dataclass(frozen=True, kw_only=True)
class Option(Column):
    options: Mapping[Any, str] = field(default_factory=dict)  # Labels, by value.

    def value(self, text: str, known: Vocabulary) -> Any:
        if text[0].isdecimal():
            with suppress(ValidationError):
                text = whole(text)
        for value, label in self.options.items():
            if alike(text) in (alike(str(value)), alike(label)):
                return value
        raise ValidationError(f"Use one of: {', '.join(filter(None, map(str, self.options)))}.")

    def said(self, value: Any) -> str:
        return self.options.get(value, "none")


@dataclass(frozen=True, kw_only=True)
class NameList(Column):
    most: int = 100
    longest: int = NAME_LENGTH

    def tidied(self, cell: str) -> str:
        return super().tidied(", ".join(filter(str.strip, cell.splitlines())))

    def value(self, text: str, known: Vocabulary) -> Any:
        found = (quoted.replace('""', '"') or bare for quoted, bare in LISTED.findall(text))
        names = list(filter(None, map(str.strip, found)))
        if len(names) > self.most:
            raise ValidationError(f"Give {self.most} names at most.")
        return list(map(forms.CharField(max_length=self.longest).clean, names))

    def cell(self, value: Any) -> object:
        return ", ".join(
            '"{}"'.format(name.replace('"', '""')) if re.search('[,;]|^["“]', name) else name
            for name in value
        )


@dataclass(frozen=True, kw_only=True)
class RankList(NameList):
    """'Stealth: 4, Swimming'. A skill with no level is at the usual one."""

    longest: int = NAME_LENGTH + 10

    def value(self, text: str, known: Vocabulary) -> Any:
        ranks: list[dict[str, Any]] = []
        for name in super().value(text, known):
            ranked = fold(name) not in known.skills and RANKED.fullmatch(name)
            ranks.append(
                {"skill": ranked[1], "level": int(ranked[2])} if ranked else {"skill": name}
            )
        return ranks

    def cell(self, value: Any) -> object:
        return super().cell(": ".join(map(str, rank.values())) for rank in value)


def alike(words: str) -> str:
    return " ".join(SPELLINGS.get(word, word) for word in fold(words).split())
