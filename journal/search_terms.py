"""Text as the words that Postgres indexes, and a query as the words to look for."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

from django.contrib.postgres.search import SearchQuery, SearchVectorField
from django.db.models import BooleanField, Func, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.utils.text import Truncator

from journal import misspellings
from rules.names import fold

# Chinese, Japanese and Thai put no space between words, so each of their letters counts as one.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|[^\s!-/:-@\[-`{{-¿\u2000-\u2bff\u3000-\u303f{UNSPACED}]+")
LONGEST_WORD = 40
# Postgres keeps no later position in a text, and no more positions of one word.
LAST_POSITION, MOST_POSITIONS = 16_383, 8
MOST_WORDS = 20_000
MOST_SOUGHT, MOST_FORGIVEN = 10, 4  # Words in a query.
AT_ONCE = 25  # Spellings.
EXCERPT, WORDS_BEFORE = 100, 6


class Excerpt(NamedTuple):
    before: str
    found: str = ""
    after: str = ""


def words_in(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in WORD.findall(fold(text))]


def vector(title: str, names: str, text: str) -> Cast:
    """A tsvector. Words are split here, not by Postgres, so that they fold as names do."""
    places: dict[str, list[str]] = {}
    weighed = zip("ABD", (title, names, text), strict=True)
    words = ((word, weight) for weight, part in weighed for word in words_in(part))
    for position, (word, weight) in enumerate(words, 1):
        if word in places or len(places) < MOST_WORDS:
            places.setdefault(word, []).append(f"{min(position, LAST_POSITION)}{weight}")
    written = (f"'{word}':{','.join(at[:MOST_POSITIONS])}" for word, at in places.items())
    return Cast(Value(" ".join(written)), SearchVectorField())


class Word:
    """One word of a query, or a longer one that starts with it, or one of its other spellings."""

    def __init__(self, word: str, others: Sequence[str] = ()) -> None:
        self.word, self.others, self._spellings = word, others, set(others)
        self._after = defaultdict(list)  # For a spelling of several words: the rest, by the first.
        for first, *rest in (each.split() for each in others if " " in each):
            self._after[first].append(rest)

    def either(self, mark: str) -> list[str]:
        others = (f"'{mark}{each}'".replace(" ", f"'&'{mark}") for each in self.others)
        return [f"'{mark}{self.word}':*", *others]

    def is_among(self, words: set[str]) -> bool:
        if any(each.startswith(self.word) or each in self._spellings for each in words):
            return True
        return any(words.issuperset(rest) for each in words for rest in self._after.get(each, ()))

    def traces_in(self, folded: str) -> Iterator[str]:
        """The spellings that occur in the text, likeliest first. For a phrase, its longest word."""
        yield from (each for each in (self.word, *self.others) if each in folded)
        for first, rests in self._after.items():
            phrases = ([first, *rest] for rest in rests if first in folded)
            yield from (max(p, key=len) for p in phrases if all(each in folded for each in p))


class Terms(SearchQuery):
    """A tsquery for all the words of any one of its `readings`. The first is as typed."""

    template = "%(expressions)s::tsquery"

    def __init__(self, *readings: list[Word], marks: Sequence[str] = ("",)) -> None:
        self.readings, self.typed = readings, [each.word for each in readings[0]]
        self.forgiving = len(readings) > 1 or any(each.others for each in readings[0])
        self._either = [
            [[spelling for mark in marks for spelling in word.either(mark)] for word in reading]
            for reading in readings
        ]
        super().__init__("|".join(map(_every, self._either)), search_type="raw")

    @property
    def are_barely_begun(self) -> bool:
        """A letter or two, as while someone is still typing, which nearly every text matches."""
        return all(len(word) < 3 and word.isascii() for word in self.typed)

    def marked(self, marks: Sequence[str]) -> "Terms":
        """The same terms with any of these prefixes, for an index that has one before each word."""
        return Terms(*self.readings, marks=marks)

    def in_parts(self) -> list[str]:
        """Queries to be ORed. Many small ones are faster in the index than one large one."""
        return [
            part
            for reading in self._either
            for part in ([_every(reading)] if len(reading) > 1 else _few_at_once(reading[0]))
        ]

    def roughly(self) -> list[str]:
        """Like `in_parts` but faster, and it may also match a text with only one of the words."""
        if not self.forgiving:
            return self.in_parts()
        return [part for reading in self._either for part in _few_at_once(max(reading, key=len))]

    def distance(self, name: str) -> int:
        """0 if the name is just these words, 1 if it has them all, and otherwise 2."""
        if words_in(name) == self.typed:
            return 0
        return 1 if self.are_in(name) else 2

    def are_in(self, text: str) -> bool:
        words = set(words_in(text))
        return any(all(each.is_among(words) for each in reading) for reading in self.readings)

    def excerpt(self, text: str) -> Excerpt | None:
        """An excerpt round the first search word that the text has."""
        folded, typed = fold(text), text.split()
        for word in chain(*self.readings):
            for each in word.traces_in(folded):
                if match := re.search(rf"(?<![^\W{UNSPACED}]){re.escape(each)}", folded):
                    at = min(folded.count(" ", 0, match.start()), len(typed) - 1)
                    return _round(typed, at, match[0])
        return None


class Has(Func):
    """A full-text match. A subquery hides the words, or the planner might skip the index."""

    template, arg_joiner = "%(expressions)s::tsquery[])::tsquery[])", " @@ ANY((SELECT "
    output_field = BooleanField()

    def __init__(self, words: Any, sought: Terms | RawSQL) -> None:
        parts = sought if isinstance(sought, RawSQL) else RawSQL("%s", [sought.in_parts()])
        super().__init__(words, parts)


def attempts(query: str, known: Callable[[], str] = str) -> Iterator[Terms]:
    """The queries to try in turn: as typed, with other spellings, and with two typos.

    Spellings with two typos are too many for an index, so they are picked from `known` words.
    """
    typed = words_in(query)
    distinct = list(dict.fromkeys(typed))
    if not (words := (list(filter(_tells, distinct)) or distinct)[:MOST_SOUGHT]):
        return
    yield Terms(list(map(Word, words)))
    if len(words) > MOST_FORGIVEN or len(typed) > MOST_FORGIVEN + 1:
        return
    respelled = [Word(word, misspellings.of(word)) for word in words]
    rejoined = [
        [Word(word, misspellings.alike(word)), *map(Word, filter(_tells, [*before, *after]))]
        for before, word, after in misspellings.joined(typed)
        if word.isalpha() and WORD.fullmatch(word)
    ]
    if (forgiving := Terms(respelled, *rejoined)).forgiving:
        yield forgiving
    if any(len(word) >= misspellings.LONG for word in words):
        vocabulary = known()
        near = {word: misspellings.near(word, vocabulary) for word in words}
        if any(near.values()):
            yield Terms([Word(each.word, near[each.word] or each.others) for each in respelled])


def _tells(word: str) -> bool:
    """False for a single letter, like the s of "widow's", which matches nearly everything."""
    return len(word) > 1 or not word.isascii() or word.isdigit()


def _few_at_once(either: list[str]) -> list[str]:
    return ["|".join(either[at : at + AT_ONCE]) for at in range(0, len(either), AT_ONCE)]


def _every(words: list[list[str]]) -> str:
    return "&".join(f"({'|'.join(each)})" for each in words)


def _round(words: list[str], at: int, sought: str) -> Excerpt:
    word, first = words[at], max(0, at - WORDS_BEFORE)
    inside = re.search(rf"(?i){re.escape(sought)}[^\W{UNSPACED}]*", word)
    start, stop = found.span() if (found := inside or re.search(r"\w(.*\w)?", word)) else (0, 0)
    before = " ".join([*words[first:at], word[:start]])
    after = " ".join([word[stop:], *words[at + 1 : at + EXCERPT]])
    return Excerpt(
        ("…" if first or len(before) > EXCERPT else "") + before[-EXCERPT:],
        word[start:stop][:EXCERPT],
        Truncator(after[: 2 * EXCERPT]).chars(EXCERPT),
    )
