"""What a table asks for, and reading that from the simple part of Dataview's query language.

A query is parsed into plain data and never run as code. One that is not understood whole is not
used at all, since half of a filter would give a wrong table.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from journal.markdown.values import plain

LANGUAGE = "dataview"
LONGEST, MOST_TERMS = 2000, 20
TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"|\[\[[^\[\]\n]++\]\]|[<>!]=|[^\s"(),=!<>\[&|]++|\S')
BLOCK = re.compile(rf"(?i)(?<=```|~~~){LANGUAGE}[ \t]*+\n[^`~]{{0,{LONGEST}}}+")
NAME = re.compile(r"file\.(?:name|link|folder|kind)|[^\W\d][^.*/+]*", re.IGNORECASE)
LITERAL = re.compile(r"-?\d+(?:\.\d+)?|true|false|null", re.IGNORECASE)
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
CLAUSES = ("from", "where", "sort", "limit")
JOINS = {"and": "and", "&": "and", "or": "or", "|": "or"}
# What chooses the pages, before any is read. Dataview has a kind only in its WHERE clause.
TAG, FOLDER, KIND = "#", "/", "file.kind"


class Condition(NamedTuple):
    name: str
    test: str = ""  # A comparison or "contains". With none, it asks whether there is a value.
    value: str = ""
    negated: bool = False


class Group(NamedTuple):
    conditions: list[Condition]
    any_will_do: bool = False


class Order(NamedTuple):
    name: str
    descending: bool = False


@dataclass
class Query:
    columns: list[tuple[str, str]] = field(default_factory=list)  # Names and labels. None is all.
    source: Group = field(default_factory=lambda: Group([]))
    filters: list[Group] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    limit: int | None = None
    is_list: bool = False
    # Links also match by the names that they were typed with, so that a filter outlasts a rename.
    # A player's query must not, or it could test a guess at what a page used to be called.
    knows_former_names: bool = False


class _NotUnderstood(Exception):
    pass


def parse(text: str) -> Query | None:
    with suppress(_NotUnderstood):
        if len(text) <= LONGEST:
            return _Parser(text).query()
    return None


def written(query: Query) -> str:
    """A block for a page, of a query that the table's own form has made."""
    lines = ["TABLE"]
    kinds = [each for each in query.source.conditions if each.name == KIND]
    if sources := [each for each in query.source.conditions if each not in kinds]:
        names = (f"#{each.value}" if each.name == TAG else _quoted(each.value) for each in sources)
        lines.append(f"FROM {' AND '.join(names)}")
    filters = (each for group in query.filters for each in group.conditions)
    for name, test, value, _ in (*kinds, *filters):
        is_call = test == "contains"
        asked = (
            f"contains({name}, {_quoted(value)})" if is_call else f"{name} {test} {_quoted(value)}"
        )
        lines.append(f"WHERE {asked}")
    lines += [f"SORT {name} {'DESC' if descending else 'ASC'}" for name, descending in query.orders]
    return "\n".join([f"```{LANGUAGE}", *lines, "```"])


def following_folder(text: str, folder: str, path: str) -> str:
    """A page's text, with its queries' FROM clauses following a folder that has moved to `path`."""

    def block(found: re.Match[str]) -> str:
        clause = ""

        def token(word: re.Match[str]) -> str:
            nonlocal clause
            clause = word[0].lower() if word[0].lower() in CLAUSES else clause
            name = _unquoted(word[0]).strip("/")
            if clause != "from" or word[0][0] != '"' or not f"{name}/".startswith(f"{folder}/"):
                return word[0]
            return _quoted((path + name.removeprefix(folder)).strip("/"))

        return TOKEN.sub(token, found[0])

    return BLOCK.sub(block, text)


def _unquoted(token: str) -> str:
    return re.sub(r"\\(.)", r"\1", token[1:-1])


def _quoted(text: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", text) + '"'


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens: list[str] = TOKEN.findall(text)[::-1]

    def query(self) -> Query:
        query = Query(is_list=self._need("table", "list") == "list")
        if self._take("without"):
            self._need("id")
        while self.tokens and self.tokens[-1].lower() not in CLAUSES:
            query.columns.append((self._name(), self._label() if self._take("as") else ""))
            if not self._take(","):
                break
        if self._take("from"):
            query.source = self._group(self._source)
        # Dataview obeys its clauses in turn, so only a last LIMIT means what it does here.
        while clause := self._take("where", "sort"):
            if clause == "where":
                query.filters.append(self._group(self._condition))
            else:
                query.orders[:0] = self._orders()
        if self._take("limit"):
            query.limit = int(self._matching(re.compile(r"[0-9]{1,6}")))
        conditions = sum(len(each.conditions) for each in (query.source, *query.filters))
        if self.tokens or max(len(query.columns), len(query.orders), conditions) > MOST_TERMS:
            raise _NotUnderstood
        return query

    def _group(self, read: Callable[[], Condition]) -> Group:
        conditions, joins = [read()], set()
        while join := self._take(*JOINS):
            joins.add(JOINS[join])
            conditions.append(read())
        if len(joins) > 1:
            raise _NotUnderstood
        return Group(conditions, "or" in joins)

    def _source(self) -> Condition:
        negated = bool(self._take("!", "-"))
        if self.tokens and self.tokens[-1].startswith(("#", "-#")):
            sign, _, tag = self.tokens.pop().partition("#")
            return Condition(TAG, "=", tag, negated or bool(sign))
        return Condition(FOLDER, "=", self._string(), negated)

    def _condition(self) -> Condition:
        negated = bool(self._take("!"))
        if self._take("contains", "icontains"):
            self._need("(")
            name, _, value = self._name(), self._need(","), self._value()
            self._need(")")
            return Condition(name, "contains", value, negated)
        name = self._name()
        if negated or not (test := self._take(*COMPARISONS)):
            return Condition(name, negated=negated)
        return Condition(name, test, self._value())

    def _orders(self) -> list[Order]:
        orders: list[Order] = []
        while not orders or self._take(","):
            name, way = self._name(), self._take("asc", "ascending", "desc", "descending")
            orders.append(Order(name, way.startswith("desc")))
        return orders

    def _value(self) -> str:
        if self.tokens and self.tokens[-1].startswith("[["):
            return plain(self.tokens.pop())
        if self.tokens and LITERAL.fullmatch(self.tokens[-1]):
            return "" if self._take("null") else self.tokens.pop()
        return self._string()

    def _label(self) -> str:
        return self._string() if self.tokens and self.tokens[-1][0] == '"' else self._name()

    def _string(self) -> str:
        return _unquoted(self._matching(re.compile('".*"')))

    def _name(self) -> str:
        return self._matching(NAME)

    def _matching(self, pattern: re.Pattern[str]) -> str:
        if not (self.tokens and pattern.fullmatch(self.tokens[-1])):
            raise _NotUnderstood
        return self.tokens.pop()

    def _take(self, *words: str) -> str:
        return self.tokens.pop().lower() if self.tokens and self.tokens[-1].lower() in words else ""

    def _need(self, *words: str) -> str:
        if not (word := self._take(*words)):
            raise _NotUnderstood
        return word
