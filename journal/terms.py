"""Text as the words that Postgres indexes, and a query as the words to look for."""

import re
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_lowercase
from typing import Any, NamedTuple

from django.contrib.postgres.search import SearchQuery, SearchVectorField
from django.db.models import BooleanField, Func, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Cast
from django.utils.text import Truncator

from rules._names import fold

# Chinese, Japanese and Thai put no space between words, so each of their letters counts as one.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|[^\s!-/:-@\[-`{{-¿\u2000-\u2bff\u3000-\u303f{UNSPACED}]+")
LONGEST_WORD = 40
# Postgres keeps no later position in a text, and no more positions of one word.
LAST_POSITION, MOST_POSITIONS = 16_383, 8
MOST_WORDS = 20_000
MOST_SOUGHT, MOST_FORGIVEN = 10, 4  # Words in a query.
AT_ONCE = 25  # Spellings.
FORGIVEN_LENGTHS = range(4, 21)
ALPHABETS = (ascii_lowercase, "абвгдежзиіклмнопрстуфхцчшщъыьэєюя", "αβγδεζηθικλμνξοπρστυφχψω")
EXCERPT, WORDS_BEFORE = 100, 6


class Excerpt(NamedTuple):
    before: str
    found: str = ""
    after: str = ""


def words_in(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in WORD.findall(fold(text))]


def vector(title: str, names: str, text: str) -> Cast:
    """Split here and not by Postgres, so that it is folded as every other name is."""
    places: dict[str, list[str]] = {}
    weighed = zip("ABD", (title, names, text), strict=True)
    words = ((word, weight) for weight, part in weighed for word in words_in(part))
    for position, (word, weight) in enumerate(words, 1):
        if word in places or len(places) < MOST_WORDS:
            places.setdefault(word, []).append(f"{min(position, LAST_POSITION)}{weight}")
    written = (f"'{word}':{','.join(at[:MOST_POSITIONS])}" for word, at in places.items())
    return Cast(Value(" ".join(written)), SearchVectorField())


class Terms(SearchQuery):
    """Every word, or a longer one that starts with it. `forgiving` allows each a typo."""

    template = "%(expressions)s::tsquery"

    def __init__(self, words: Iterable[str], *, forgiving: bool = False, mark: str = "") -> None:
        self.forgiving = forgiving
        self.spellings = [(word, slips(word) if forgiving else []) for word in words]
        self._either = [
            [f"'{mark}{word}':*", *(f"'{mark}{slip}'" for slip in others)]
            for word, others in self.spellings
        ]
        self._whole = "&".join(f"({'|'.join(each)})" for each in self._either)
        super().__init__(self._whole, search_type="raw")

    @property
    def are_barely_begun(self) -> bool:
        """A letter or two, as while someone is still typing, which nearly every text matches."""
        return all(len(word) < 3 and word.isascii() for word, _ in self.spellings)

    def marked(self, mark: str) -> "Terms":
        """For an index that has this before each word."""
        return Terms((word for word, _ in self.spellings), forgiving=self.forgiving, mark=mark)

    def in_parts(self) -> list[str]:
        """Queries of which a text must match any one. An index takes much longer over one that
        has hundreds of spellings than over a score that have a few each.
        """
        first, *rest = self._either
        starts = range(0, len(first), AT_ONCE)
        return [self._whole] if rest else ["|".join(first[at : at + AT_ONCE]) for at in starts]

    def distance(self, name: str) -> int:
        """0 if the name is just these words, 1 if it has them all, and otherwise 2."""
        if words_in(name) == [word for word, _ in self.spellings]:
            return 0
        return 1 if self.are_in(name) else 2

    def are_in(self, text: str) -> bool:
        words = set(words_in(text))
        return all(
            not words.isdisjoint(others) or any(each.startswith(word) for each in words)
            for word, others in self.spellings
        )

    def excerpt(self, text: str) -> Excerpt | None:
        """The words round the first that was searched for."""
        folded, typed = fold(text), text.split()
        for word, others in self.spellings:
            present = (each for each in (word, *others) if each in folded)
            starts = (
                re.search(rf"(?<![^\W{UNSPACED}]){re.escape(each)}", folded) for each in present
            )
            if match := next(filter(None, starts), None):
                at = min(folded.count(" ", 0, match.start()), len(typed) - 1)
                return _round(typed, at, match[0])
        return None


class Has(Func):
    """The subquery keeps the words from the planner, which would take a typo's many spellings, or
    one common word, as a reason to pass the index by.
    """

    template, arg_joiner = "%(expressions)s::tsquery[])::tsquery[])", " @@ ANY((SELECT "
    output_field = BooleanField()

    def __init__(self, words: Any, sought: Terms | RawSQL) -> None:
        parts = sought if isinstance(sought, RawSQL) else RawSQL("%s", [sought.in_parts()])
        super().__init__(words, parts)


def attempts(query: str) -> list[Terms]:
    """What to look for: as it was typed, and failing that with a typo allowed."""
    words = list(dict.fromkeys(words_in(query)))[:MOST_SOUGHT]
    # The s of "widow's" would only match nearly everything.
    words = [
        word for word in words if len(word) > 1 or not word.isascii() or word.isdigit()
    ] or words
    if not words:
        return []
    forgivable = len(words) <= MOST_FORGIVEN and any(map(slips, words))
    return [Terms(words), *[Terms(words, forgiving=True)] * forgivable]


@lru_cache(maxsize=16)
def slips(word: str) -> list[str]:
    """Each spelling with one letter more, less, changed or swapped.

    Asking the index for all of these needs no extension, and no list of the campaign's words
    that could tell of hidden ones.
    """
    if len(word) not in FORGIVEN_LENGTHS or not word.isalpha():
        return []
    letters = next((each for each in ALPHABETS if word[0] in each), word)
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    spellings = {start + rest[1:] for start, rest in cuts}
    spellings |= {start + rest[1::-1] + rest[2:] for start, rest in cuts}
    spellings |= {a + letter + b[skip:] for a, b in cuts for letter in letters for skip in (0, 1)}
    return sorted(spellings - {word})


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
