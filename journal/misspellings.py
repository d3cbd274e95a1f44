"""Other spellings of a search word, for tolerating typos.

Looking all of them up in the full-text index needs no Postgres extension.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, combinations, islice, product
from math import prod
from string import ascii_lowercase

LENGTHS = range(4, 21)
LONG = 7  # Letters, from which a word may have two typos.
MOST_ALIKE, MOST_NEAR = 150, 50
PARTICLE = 3  # Letters, at most, in the "al" or "van" that a name starts with.
ALPHABETS = (ascii_lowercase, "абвгдежзиіклмнопрстуфхцчшщъыьэєюя", "αβγδεζηθικλμνξοπρστυφχψω")
ALIKE = (
    *("c k ck ch kh q qu", "s c z", "f ph v", "v w", "j g", "g gh", "t th", "r rh", "x ks cks"),
    *("sh sch ch", "i y ee ie ea e", "a e ah", "ai ay ae ei ey a", "u oo ou", "o u oa", "au aw o"),
)

_SPELLED = sorted({each for group in ALIKE for each in group.split()}, key=len, reverse=True)
SOUND = re.compile(rf"(.)\1|{'|'.join(_SPELLED)}|.")


@lru_cache(maxsize=16)
def of(word: str) -> list[str]:
    """The word's likely misspellings. One with spaces in it is several words."""
    if len(word) not in LENGTHS or not word.isalpha():
        return []
    return sorted({*_slips(word), *alike(word), *_parted(word)} - {word})


def alike(word: str, most: int = MOST_ALIKE) -> list[str]:
    """Spellings that sound the same: first with one sound respelled, then with two."""
    sounds = [found[0] for found in SOUND.finditer(word)]
    silent = sounds.pop() if len(sounds) > 1 and sounds[-1] == "e" else ""
    others = [_others(sound, is_first=not at) for at, sound in enumerate(sounds)]
    # The ending counts as one place: Mirabel, Mirabelle.
    endings = map("".join, product([sounds[-1], *others[-1]], ["", "e"]))
    sounds[-1] += silent
    others[-1] = [each for each in endings if each != sounds[-1]]
    places = range(len(sounds))
    pairs = combinations(places, 2) if len(word) > 4 else iter(())
    # Vowels have so many spellings that their pairs would crowd out the rest.
    fewest = sorted(pairs, key=lambda pair: prod(len(others[at]) for at in pair))
    changes = chain(combinations(places, 1), fewest)
    spelled = chain.from_iterable(_changed(sounds, others, each) for each in changes)
    return list(islice(spelled, most))


def joined(words: Sequence[str]) -> Iterator[tuple[list[str], str, list[str]]]:
    """Each run of adjacent words joined into one, with the words before and after it."""
    for start, stop in combinations(range(len(words) + 1), 2):
        if stop - start > 1 and len(word := "".join(words[start:stop])) in LENGTHS:
            yield list(words[:start]), word, list(words[stop:])


def near(word: str, known: str) -> list[str]:
    """The words in `known`, separated by spaces, that are within two typos of it."""
    if not LONG <= len(word) <= LENGTHS[-1] or not word.isalpha():
        return []
    # Only a word with two other letters at most is worth a closer look.
    likely = rf"(?<!\S)(?=\S{{{len(word) - 2}}})[{word}]*+(?:[^{word} ][{word}]*+){{0,2}}(?!\S)"
    letters = set(word)
    close = {each for each in re.findall(likely, known) if len(letters.difference(each)) <= 2}
    return sorted(each for each in close - {word} if _is_within(2, word, each))[:MOST_NEAR]


def _slips(word: str) -> set[str]:
    """The word with one letter added, removed, changed or swapped."""
    letters = next((each for each in ALPHABETS if word[0] in each), word)
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    spellings = {start + rest[1:] for start, rest in cuts}
    spellings |= {start + rest[1::-1] + rest[2:] for start, rest in cuts}
    return spellings | {a + c + b[skip:] for a, b in cuts for c in letters for skip in (0, 1)}


def _parted(word: str) -> Iterator[str]:
    """The word split in two or three, as in Al-Rashid, O'Brien or Widow's Walk."""
    for at in range(1, len(word) - 1):
        first, rest = word[:at], word[at:]
        tails = [rest, *(f"{rest[:n]} {rest[n:]}" for n in range(2, len(rest) - 2))]
        if at <= PARTICLE and len(rest) >= 5:
            tails += alike(rest, MOST_ALIKE // 6)
        for head in {first, first.removesuffix("s") or first}:
            yield from (f"{head} {t}" for t in tails if " " not in t or 1 < at <= 2 * PARTICLE)


def _others(sound: str, *, is_first: bool) -> list[str]:
    is_double = len(sound) == 2 and sound[0] == sound[1]
    spelled = {sound, sound[0]} if is_double else {sound}
    groups = (group.split() for group in ALIKE)
    others = [each for group in groups if not spelled.isdisjoint(group) for each in group]
    doubling = [sound[0]] if is_double else [sound * 2] * (len(sound) == 1 and not is_first)
    return [each for each in dict.fromkeys([*doubling, *others]) if each != sound]


def _changed(sounds: list[str], others: list[list[str]], places: Sequence[int]) -> Iterator[str]:
    choices = (others[at] if at in places else [sound] for at, sound in enumerate(sounds))
    return map("".join, product(*choices))


def _is_within(slips: int, a: str, b: str) -> bool:
    while a and a[0] == b[:1]:
        a, b = a[1:], b[1:]
    if a == b or not slips or abs(len(a) - len(b)) > slips:
        return a == b
    mended = ((a[1:], b[1:]), (a[1:], b), (a, b[1:]), (a[1::-1] + a[2:], b))
    return any(_is_within(slips - 1, *each) for each in mended)
