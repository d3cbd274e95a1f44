"""Reading a line of belongings as people write it on paper: a name, and perhaps how many."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from rules.names import fold
from rules.refusal import Refusal

LONGEST = 200
WORDS = "one two three four five six seven eight nine ten eleven twelve"
NUMBERS = {word: n for n, word in enumerate(WORDS.split(), 1)}
NUMBERS |= {"a": 1, "an": 1, "pair of": 2, "a pair of": 2, "a dozen": 12}
PLURALS = {"": "s", "s": "", "es": "", "ies": "y", "ves": "f", "ives": "ife", "aves": "aff"}

TIMES = "[x×✕✖*]"
COUNT = r"(?P<count>[1-9]\d{0,2}(?:[, ]\d{3})|\d+(?:[.,]\d+)?)"
UNIT = r"""(?:ft|feet|foot|in|inch(?:es)?|yd|yards?|[cm]?m|['"’”′]+)\.?"""  # noqa: RUF001
BULLET = re.compile(r"^(?:[-*•·–] |\d\d?[.)] )")


def _patterns(*patterns: str) -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


# These say that the number is a count.
MARKED = _patterns(
    rf"(?P<name>.+?) ?[(\[] ?(?:{TIMES} ?|qty:? )?{COUNT}(?: ?{TIMES}| pcs)? ?[)\]]",
    rf"(?P<name>.+?)(?:[,:]| -)?(?: x| ?[×✕✖*]| qty:?) ?{COUNT}",
    rf"(?P<name>.+?)(?:[,:]| -)? {COUNT} ?(?:{TIMES}|pcs)",
    rf"{COUNT} ?(?:x |[×✕✖*] ?)(?P<name>.+)",
    rf"[(\[]{COUNT}[)\]] (?P<name>.+)",
    rf"{TIMES}{COUNT} (?P<name>.+)",
)
# These are counts only beside a listed name, since "10 foot pole" is one thing.
BARE = _patterns(
    rf"{COUNT}(?: | ?x)(?P<name>.+)",
    rf"(?P<count>{'|'.join(sorted(NUMBERS, reverse=True))}) (?P<name>.+)",
    rf"(?P<name>.+?)(?: [-–] | ?[,:=] ?|x){COUNT}",
    # "Arrows 20" and "Dagger 2" are counts, but "Rope 50" is more likely a length.
    rf"(?P<name>.+?(?:s|(?= \d$))) {COUNT}",
)
# Both sides are spaced alike, and the second has a unit if the first has. A "+1" is no side.
SIZE = re.compile(
    rf"(?<![-+\d])\d+(?:[.,]\d+)?(?:(?: {TIMES} |{TIMES})\d+(?:[.,]\d+)?)+"
    rf"|\d+ ?{UNIT}(?: ?{TIMES} ?\d+ ?{UNIT}(?![a-z]))+",
    re.IGNORECASE,
)
# These have one length and no width, so "2 x 10 ft pole" is two where "2 x 10 ft rug" is one.
LONG_THINGS = "pole|rod|staff|stave|spear|pike|ladder|rope|cord|line|twine|string|wire|chain|whip"
LENGTHS = re.compile(
    rf"{COUNT} ?{TIMES} ?(?P<name>\d+[- ]?{UNIT} (?:[a-z]+ )*(?:{LONG_THINGS})s?)", re.IGNORECASE
)
SIZE_OR_COUNT = re.compile(
    rf".*(?<![-+\d])\d+(?: ?{UNIT} {TIMES} | {TIMES}|{TIMES} )\d+", re.IGNORECASE
)
INNER_COUNT = re.compile(rf"\D {TIMES}\d+(?! ?{UNIT}(?![a-z]))[ ,;]+\D", re.IGNORECASE)


class Counted(NamedTuple):
    name: str
    number: int = 1


class GearReader:
    """A name that is among those `listed` comes back in that spelling."""

    def __init__(self, listed: Iterable[str]) -> None:
        self._listed = {fold(name): name for name in listed}

    def read(self, line: str) -> list[Counted]:
        """Commas divide a line only if all that is between them is listed."""
        line = " ".join(unicodedata.normalize("NFC", line).split())
        if len(line) > LONGEST:
            raise Refusal(f"“{line[:30]}…” is too long. Put each thing on a line of its own.")
        if name := self._known(line):
            return [Counted(name)]
        line = BULLET.sub("", line)
        parts = [self._listed_in(part) for part in re.split(r"[,;](?!\d{3}) ?", line.rstrip(",;."))]
        if all(parts):
            return list(filter(None, parts))
        return [self._listed_in(line) or self._unlisted(line)]

    def _known(self, name: str) -> str:
        word = fold(name)
        others = (word.removesuffix(a) + b for a, b in PLURALS.items() if word.endswith(a))
        return next((self._listed[each] for each in (word, *others) if each in self._listed), "")

    def _listed_in(self, text: str) -> Counted | None:
        if name := self._known(text):
            return Counted(name)
        for pattern in (*MARKED, *BARE):
            if (found := pattern.fullmatch(text)) and (name := self._known(found["name"])):
                return Counted(name, _count(text, found["count"]))
        return None

    def _unlisted(self, line: str) -> Counted:
        if found := LENGTHS.fullmatch(line):
            return Counted(found["name"], _count(line, found["count"]))
        # Sizes are blanked out, so that none of their numbers is taken for a count.
        blanked = SIZE.sub(lambda size: "#" * len(size[0]), line)
        if SIZE_OR_COUNT.fullmatch(blanked):
            raise Refusal(
                f"“{line}” may end in a size or in a count. Write a size as 10 x 12 ft, "
                "or a count in brackets: (12)."
            )
        if INNER_COUNT.search(blanked):
            raise Refusal(
                f"“{line}” has a count in the middle. Put each thing on a line of its own, "
                "with its count last."
            )
        if not (found := _marked(blanked)):
            return Counted(line)
        if _marked(found["name"]):
            raise Refusal(f"“{line}” has two counts. Leave one.")
        return Counted(line[slice(*found.span("name"))], _count(line, found["count"]))


def _marked(text: str) -> re.Match[str] | None:
    return next(filter(None, (pattern.fullmatch(text) for pattern in MARKED)), None)


def _count(line: str, typed: str) -> int:
    if re.fullmatch(r"\d+|\d+[, ]\d{3}", typed):
        count = int(re.sub(r"\D", "", typed))
    else:
        count = NUMBERS.get(typed.lower(), 0)
    if not count:
        raise Refusal(f"The count in “{line}” must be a whole number, 1 or more.")
    return count
