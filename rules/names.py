"""Names as people type them. Search, links, imports and pickers all compare through `fold`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

# What Unicode's own decomposition leaves as it is.
_ALIKE = str.maketrans(
    dict.fromkeys("‘’‛ʼ`´′", "'")  # noqa: RUF001
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑‒–—−", "-")  # noqa: RUF001
    | {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}  # noqa: RUF001
)
# Latin, Greek and Cyrillic accents, and marks with no width. Other scripts' marks are letters.
_IGNORED = re.compile("[\u0300-\u036f\u00ad\u200b\ufeff]")


def fold(text: str) -> str:
    """Without the differences of case, accent, apostrophe, width and spacing."""
    if text.isascii():
        return " ".join(text.lower().replace("`", "'").split())
    plain = unicodedata.normalize("NFKD", text.translate(_ALIKE)).casefold().translate(_ALIKE)
    return " ".join(_IGNORED.sub("", plain).split())


def name_for_copy(name: str, taken: Iterable[str], longest: int) -> str:
    """The first that is free of “Goblin (copy)”, “Goblin (copy 2)” and so on."""
    stem, used = re.sub(r" \(copy(?: \d+)?\)\Z", "", name), set(map(fold, taken))
    endings = (" (copy)" if number == 1 else f" (copy {number})" for number in count(1))
    names = (stem[: longest - len(ending)].rstrip() + ending for ending in endings)
    return next(each for each in names if fold(each) not in used)


@lru_cache(maxsize=2048)
def in_order(name: str) -> str:
    """A key that sorts as a person would: bob before Charlie, and Goblin 10 after Goblin 9."""
    return re.sub(r"\d+", lambda number: number[0].zfill(6), fold(name))
