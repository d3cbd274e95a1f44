"""Reading every field of some front matter as text, and changing one without touching the rest."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import yaml

from journal.markdown.front_matter import DEEPEST_FIELD, LONGEST_FIELD, RULE, start_of
from journal.markdown.references import LINK
from rules.names import fold

MOST_FIELDS, MOST_VALUES, LONGEST_NAME, LONGEST_VALUE = 60, 20, 60, 500
# These say how the page is found or drawn, and nothing about its subject.
RESERVED = frozenset({"tag", "tags", "alias", "aliases", "cssclass", "cssclasses"})
NAME = rf"""\w[^\n:="'\[\]{{}}#]{{0,{LONGEST_NAME - 1}}}+"""
# A field goes on through the lines that are indented under it, or that are items of its list.
FIELD = (
    r"""(?m)^{0}["']?(?P<name>{1})["']?[ \t]*+[:=]"""
    r"(?P<value>.*+(?>(?:\n++{0}[ \t\]-].*+)*))\n?"
)
MARGIN = re.compile(r"(?m)^([ \t]*+)[^\s#]")
TOML_TABLE = re.compile(r"(?m)^[ \t]*+\[")
# What YAML reads as it is written, so that it needs neither a parser nor quotes.
PLAIN = re.compile(r"-?\w[\w .'()/+-]*+")
# People leave the quotes off a link, which YAML would take for a list in a list.
BARE_LINK = re.compile(
    r"""(?m)(^[ \t]*+(?:- )?|[\[,] *+)(\[\[[^\[\]\n"]++\]\])(?= *+(?:[,\]]|$))"""
)
PUNCTUATION = re.compile(r"[!-,./:-@\[-^`{-~]")
NOTHING = ("", "~", "null")

Scalar = str | int | float | bool


class FrontMatter:
    def __init__(self, text: str = "---\n---\n") -> None:
        self.text = text
        self.start, self.stop = start_of(text, 0), len(text.rstrip())
        self.sign = ":"
        if opening := RULE.match(text, self.start):
            self.start, self.stop = opening.end(), text.rfind("\n", 0, self.stop) + 1
            if opening["rule"] == "+++" or (opening["language"] or "").lower() == "toml":
                self.sign = " ="
                table = TOML_TABLE.search(text, self.start, self.stop)
                self.stop = table.start() if table else self.stop
        margin = MARGIN.search(text, self.start, self.stop)
        self.margin = margin[1][:LONGEST_NAME] if margin else ""
        self.is_json = not opening or text[self.start : self.stop].lstrip().startswith("{")

    def fields(self) -> dict[str, list[str]]:
        """By `key_of` their names. A value that is nested or cannot be read counts as empty."""
        if self.is_json:
            found = iter((self._object() or {}).items())
        else:
            found = ((each["name"], _parsed(each["value"])) for each in self._written())
        named = ((name.strip(), value) for name, value in islice(found, MOST_FIELDS))
        return {key_of(name): _texts(value) for name, value in named if is_name(name)}

    @property
    def can_change(self) -> bool:
        return not self.is_json or self._object() is not None

    def changed(self, name: str, values: Sequence[Scalar] | None) -> str:
        """The text with that field set, or removed if `values` is None. Blank if none is left."""
        value = values[0] if values and len(values) == 1 else values or ""
        if self.is_json:
            fields = self._object() or {}
            name = next((each for each in fields if key_of(each) == key_of(name)), name)
            fields[name] = value
            if values is None:
                del fields[name]
            inside = json.dumps(fields, ensure_ascii=False, indent=2) if fields else ""
            inside += "\n" * self.text.startswith("\n", self.stop - 1)
        else:
            old = [each for each in self._written() if key_of(each["name"]) == key_of(name)]
            name = old[0]["name"].strip() if old else name
            inside, done = "", self.start
            line = "" if values is None else self._line(name, value)
            for each in old:
                inside += self.text[done : each.start()] + line
                done, line = each.end(), ""
            inside += self.text[done : self.stop] + line
        if not inside.strip() and self.text[self.stop :].strip().count("\n") == 0:
            return ""
        return self.text[: self.start] + inside + self.text[self.stop :]

    def _written(self) -> Iterator[re.Match[str]]:
        return re.compile(FIELD.format(self.margin, NAME)).finditer(
            self.text, self.start, self.stop
        )

    def _object(self) -> dict[str, Any] | None:
        with suppress(ValueError, RecursionError):
            if isinstance(found := json.loads(self.text[self.start : self.stop]), dict):
                return found
        return None

    def _line(self, name: str, value: object) -> str:
        """What JSON writes is also valid in YAML and in TOML."""
        is_yaml = self.sign == ":"
        if not is_yaml and not re.fullmatch(r"[\w-]+", name, re.ASCII):
            name = f'"{name}"'
        is_plain = isinstance(value, str) and PLAIN.fullmatch(value)
        if not (is_yaml and is_plain and _reads_back(value)):
            value = json.dumps(value, ensure_ascii=False)
        return f"{self.margin}{name}{self.sign} {value}\n"


def key_of(name: str) -> str:
    """The name as Dataview spells it: folded, with dashes for spaces, and no punctuation."""
    return "-".join(PUNCTUATION.sub("", fold(name)).split())[:LONGEST_NAME]


def is_name(name: str) -> bool:
    return bool(re.fullmatch(NAME, name)) and name.isprintable() and key_of(name) not in RESERVED


def _reads_back(value: object) -> bool:
    """False for text such as `no` or `12`, which other programs would not read as text."""
    with suppress(yaml.YAMLError, ValueError):
        return bool(yaml.safe_load(f"field: {value}")["field"] == value)
    return False


def _parsed(written: str) -> object:
    """Each field is read alone, since a template's `{{date}}` in another is not valid YAML."""
    if (plain := written.strip()) in NOTHING:
        return ""
    if PLAIN.fullmatch(plain):
        return plain
    text = BARE_LINK.sub(r'\1"\2"', written[:LONGEST_FIELD])
    unlinked = LINK.sub("", text)
    if unlinked.count("[") + unlinked.count("{") <= DEEPEST_FIELD:
        with suppress(yaml.YAMLError, RecursionError, ValueError):
            return yaml.load(f"field: {text}", yaml.BaseLoader)["field"]
    # Such as `motto: Ours: always`, whose meaning is plain although it is not YAML.
    return "" if "\n" in plain else plain


def _texts(value: object) -> list[str]:
    items = value[:MOST_VALUES] if isinstance(value, list) else [value]
    scalars = (each for each in items if isinstance(each, Scalar))
    texts = (each if isinstance(each, str) else json.dumps(each) for each in scalars)
    # An escape can spell a character that Postgres cannot store.
    storable = (re.sub(r"[\0\ud800-\udfff]", "", each) for each in texts)
    return [text for each in storable if (text := " ".join(each.split())[:LONGEST_VALUE])]
